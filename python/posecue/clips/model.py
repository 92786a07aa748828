"""What the clip classifier knows."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from posecue.clips.codebooks import Codebook
from posecue.clips.describing import Describer
from posecue.clips.encoding import ByChannel, streams_of, vectors_of
from posecue.clips.machine import Machine
from posecue.clips.settings import Tracing
from posecue.defaults import NO_ACTION
from posecue.video.paths import StrPath


class Verdict(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    source: str
    label: str
    scores: dict[str, float]  # by label, from the likeliest down; they add up to 1
    # Seconds, if it is of a window.
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, eq=False)
class ClipModel:
    labels: tuple[str, ...]
    seconds: float  # the usual length of its training clips
    tracing: Tracing
    codebooks: Mapping[str, Codebook]
    machine: Machine

    @staticmethod
    def load(path: StrPath) -> "ClipModel":
        """Raises ModelError."""
        from posecue.clips.storage import read_clip_model

        return read_clip_model(Path(path))

    def save(self, path: StrPath) -> None:
        from posecue.clips.storage import write_clip_model

        write_clip_model(self, Path(path))

    @property
    def actions(self) -> list[str]:
        """The labels that are told as events."""
        return [label for label in self.labels if label != NO_ACTION]

    def describer(self) -> Describer:
        return Describer(self.tracing, streams_of(self.codebooks))

    def verdict(self, source: str, sums: ByChannel) -> Verdict:
        scores = self.machine.scores(vectors_of(self.codebooks, sums)).tolist()
        ranked = sorted(zip(self.labels, scores, strict=True), key=lambda pair: -pair[1])
        return Verdict(
            source=source, label=ranked[0][0], scores={name: round(p, 4) for name, p in ranked}
        )
