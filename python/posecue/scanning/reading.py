"""Turns a piece into steps, in the same way in this process and in a worker."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from posecue.detection.reporter import Reporter
from posecue.detection.steps import Step
from posecue.errors import VideoError
from posecue.events import Event
from posecue.model import Model
from posecue.pipeline import FrameStepper
from posecue.scanning.pieces import WARM_UP_SECONDS, Piece
from posecue.video import Frame, VideoFile

# An index gives the time at which a key frame is decoded, which may be before it is shown.
_SEEKING_SLACK_SECONDS = 0.5
_MOST_KEPT_STEPS = 12_000


@dataclass(frozen=True, slots=True)
class Seam:
    """The first frame after a cut. If the pieces on both sides agree on it, the seek was exact."""

    time: float
    checksum: int

    @classmethod
    def at(cls, frame: Frame) -> "Seam":
        return cls(frame.time, zlib.crc32(frame.luma().tobytes()))


class Irregularity:
    """Damage or a clock jump. What follows depends on all that came before, so seeks mislead."""


Finding = Step | Seam | Irregularity | Event | VideoError


def read_piece(
    model: Model, piece: Piece, should_stop: Callable[[], bool] = lambda: False
) -> Iterator[Finding]:
    """Its steps, with a seam for each cut that it meets. An irregularity or an error comes last."""
    stepper = FrameStepper(model)
    is_cut = piece.origin is not None
    awaits_seam = is_cut and piece.start > 0
    warm_up = piece.start - WARM_UP_SECONDS
    try:
        with VideoFile(piece.path, name=piece.source) as video:
            if piece.origin is not None and awaits_seam:
                video.seek(warm_up + _SEEKING_SLACK_SECONDS, piece.origin)
            for frame in video:
                if should_stop():
                    return
                if is_cut and not video.is_regular:
                    yield Irregularity()
                    return
                if awaits_seam and frame.time >= piece.start:
                    awaits_seam = False
                    yield Seam.at(frame)
                if frame.time >= piece.stop:
                    yield Seam.at(frame)
                    return
                step = stepper.step(frame) if frame.time >= warm_up else None
                if step and step.time >= piece.start:
                    yield step
    except VideoError as error:
        yield error


def kept_findings(model: Model, piece: Piece, findings: Iterator[Finding]) -> list[Finding] | None:
    """For a piece that `can_wait`. None if it is far longer than its file said."""
    if not piece.is_long:
        kept = list(islice(findings, _MOST_KEPT_STEPS))
        return kept if len(kept) < _MOST_KEPT_STEPS else None
    reporter, ends, errors = Reporter(model, piece.source), list[Finding](), list[Finding]()
    for finding in findings:
        if isinstance(finding, Step):
            ends += [event for event in reporter.advance(finding) if event.type == "end"]
        else:
            errors.append(finding)
    return [*ends, *reporter.finish(), *errors]
