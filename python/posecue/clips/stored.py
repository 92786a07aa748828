"""A clip's descriptors, computed once and then read from disk."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from posecue import __version__
from posecue.arrays import Bytes
from posecue.clips.channels import STREAMS, Rows
from posecue.clips.describing import Describer
from posecue.clips.encoding import BATCH_ROWS
from posecue.clips.settings import Tracing
from posecue.datasets import LabelledVideo


@dataclass(frozen=True)
class StoredClip:
    folder: Path

    @property
    def seconds(self) -> float:
        return float((self.folder / "seconds").read_text())

    def batches(self, stream: str, most_rows: int = BATCH_ROWS) -> Iterator[Bytes]:
        width = STREAMS[stream].width
        with (self.folder / stream).open("rb") as file:
            while content := file.read(most_rows * width):
                yield np.frombuffer(content, np.uint8).reshape(-1, width)

    def rows(self, streams: Collection[str], *, mirrored: bool = False) -> Iterator[Rows]:
        for name in streams:
            for batch in self.batches(name):
                yield {name: STREAMS[name].mirrored(batch) if mirrored else batch}


def stored_clip(
    video: LabelledVideo, tracing: Tracing, streams: Collection[str], cache: Path
) -> StoredClip:
    identity = (__version__, *video.identity(), tracing, sorted(streams))
    folder = cache / f"{hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]}.descriptors"
    if not folder.is_dir():
        # The folder appears at once, so an interrupted run leaves nothing that only looks whole.
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache, prefix=".posecue-") as own:
            (draft := Path(own, folder.name)).mkdir()
            _describe(video, Describer(tracing, streams), streams, draft)
            try:
                draft.rename(folder)
            except OSError:  # A worker may have gone on with it for a run that was stopped.
                if not folder.is_dir():
                    raise
    return StoredClip(folder)


def _describe(
    video: LabelledVideo, describer: Describer, streams: Collection[str], folder: Path
) -> None:
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("wb")) for name in streams}

        def write(batches: Iterator[Rows]) -> None:
            for rows in batches:
                for name, file in files.items():
                    file.write(rows[name].tobytes())

        first, last = float("inf"), 0.0
        for frame in video.frames():
            first, last = min(first, frame.time), frame.time
            write(describer.push(frame))
        write(describer.finish())
    (folder / "seconds").write_text(str(max(last - first, 0.0)))
