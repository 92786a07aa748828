"""Measures videos, to turn frame numbers into times and pixels into fractions."""

import math
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np

from posecue.arrays import Floats
from posecue.datasets.drafts import FrameNumber, Moment, Size, Stretch
from posecue.datasets.problems import DataError, Problems
from posecue.errors import VideoError
from posecue.video import Frame, read_file
from posecue.video.decoded_picture import DecodedPicture

_SNIPPET_FRAMES = 3
_ROUNDING_SECONDS = 0.05
_SHAPE_TOLERANCE = 0.02
_MOST_THREADS = 8  # each holds a decoder's frames


@dataclass(frozen=True, eq=False)
class Footage:
    times: Floats
    size: Size
    shown_shape: float  # width over height, which differs from the size's if pixels are not square

    def time_of(self, moment: Moment) -> float:
        if isinstance(moment, FrameNumber):
            if not 0 <= moment.number < len(self.times):
                last = len(self.times) - 1
                raise DataError(f"frame {moment.number} is not among the video's, 0 to {last}")
            return float(self.times[moment.number])
        seconds = 2 * self.times[-1] - self.times[-2]
        if not 0 <= moment <= seconds + _ROUNDING_SECONDS:
            raise DataError(f"{moment:g} s is not within the video's {seconds:.2f} s")
        return moment

    def times_of(self, stretch: Stretch) -> tuple[float, float]:
        start, end = map(self.time_of, stretch)
        if end <= start:
            raise DataError(f"it must end after it starts, but runs from {start:g} to {end:g} s")
        return start, end

    def drawn_size(self, stated: Size | None) -> Size:
        """Labels made on a scaled copy fit. Those made on a cropped or turned one do not."""
        if stated is None:
            return self.size
        width, height = stated
        shapes = (self.size[0] / self.size[1], self.shown_shape)
        if not any(math.isclose(width / height, own, rel_tol=_SHAPE_TOLERANCE) for own in shapes):
            raise DataError(
                f"the labels are for a {width}x{height} picture, but the video is "
                f"{self.size[0]}x{self.size[1]}; is it another video, or cropped or turned?"
            )
        return stated


def measure_all(paths: Iterable[Path], problems: Problems) -> dict[Path, Footage]:
    """Leaves out the videos that have a problem."""
    footage, distinct = {}, dict.fromkeys(paths)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for path, outcome in zip(distinct, pool.map(_measure_or_fail, distinct), strict=True):
            if isinstance(outcome, VideoError):
                problems.unreadable(outcome)
            else:
                footage[path] = outcome
    return footage


def stored_size(frame: Frame) -> Size:
    """Upright, in the file's own pixels, which annotation tools count even if not square."""
    decoded = cast(DecodedPicture, frame.picture).decoded
    turned = round(decoded.rotation / 90) % 2
    return (decoded.height, decoded.width) if turned else (decoded.width, decoded.height)


def _measure_or_fail(path: Path) -> Footage | VideoError:
    try:
        return _measure(path)
    except VideoError as error:
        return error


def _measure(path: Path) -> Footage:
    # Only decoding gives the very times that training will see, and finds damage half-way.
    frames = read_file(path)
    first = next(frames)
    height, width = first.luma().shape
    times = np.array([first.time, *(frame.time for frame in frames)])
    if len(times) < _SNIPPET_FRAMES:
        raise VideoError(f"{path}: it has fewer than {_SNIPPET_FRAMES} frames")
    return Footage(times, stored_size(first), width / height)
