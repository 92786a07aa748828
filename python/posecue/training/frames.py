"""A video's snippet frames at the working size, decoded once and then read from disk."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.datasets import LabelledVideo
from posecue.detection.clock import is_due
from posecue.detection.links import SNIPPET_SECONDS
from posecue.model import Geometry
from posecue.whole_files import draft_of


@dataclass(frozen=True)
class StoredFrames:
    """A run of frames in a file. They hold no memory and no file handle until they are read."""

    path: Path
    shape: tuple[int, int, int]
    first: int = 0

    def __getitem__(self, frames: slice) -> "StoredFrames":
        start, stop, _ = frames.indices(self.shape[0])
        return StoredFrames(self.path, (stop - start, *self.shape[1:]), self.first + start)

    def __iter__(self) -> Iterator[Bytes]:
        count, height, width = self.shape
        with self.path.open("rb") as file:
            file.seek(self.first * height * width)
            for _ in range(count):
                yield np.frombuffer(file.read(height * width), np.uint8).reshape(height, width)


def cached_frames(
    video: LabelledVideo, cache: Path, geometry: Geometry
) -> tuple[StoredFrames, Floats]:
    """The frames and their times."""
    identity = (*video.identity(), geometry.short_side)
    stem = cache / hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]
    pixels, index = stem.with_suffix(".frames"), stem.with_suffix(".npz")
    if not (index.exists() and pixels.exists()):
        cache.mkdir(parents=True, exist_ok=True)
        _decode(video, geometry, pixels, index)
    with np.load(index) as stored:
        times, (width, height) = stored["times"], stored["size"].tolist()
    return StoredFrames(pixels, (len(times), height, width)), times


def save_arrays(path: Path, **arrays: Any) -> None:
    """The file appears at once, so an interrupted run leaves nothing that only looks whole."""
    with draft_of(path) as draft:
        np.savez(draft, **arrays)


def _decode(video: LabelledVideo, geometry: Geometry, pixels: Path, index: Path) -> None:
    times: list[float] = []
    # Two workers may decode one video at once, if a data set lists it twice.
    with draft_of(pixels) as draft, draft.open("wb") as file:
        for frame in video.frames():
            if not is_due(frame.time, times[-1] if times else None):
                continue
            luma = frame.luma()
            if not times:
                size = geometry.working_size(luma.shape[1], luma.shape[0])
                scaler = geometry.snippet(size)
            scaler.reset()
            scaler.push(luma, SNIPPET_SECONDS)
            file.write(scaler.picture().data)
            times.append(frame.time)
    save_arrays(index, times=times, size=size)
