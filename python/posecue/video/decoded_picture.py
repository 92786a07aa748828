"""Turns what a decoder gives into upright arrays with square pixels."""

import threading
from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from posecue.video.frame import Image, fitted
from posecue.video.orientation import Orientation
from posecue.video.size_limit import LONGEST_SIDE

_FORMATS_WITH_LUMA_PLANE = frozenset(
    {"gray", "nv12", "nv21", "yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
)


class Reformatters(threading.local):
    """A reformatter keeps its set-up from frame to frame, so each use on each thread has one."""

    def __init__(self) -> None:
        self.luma = VideoReformatter()
        self.bgr = VideoReformatter()


@dataclass(frozen=True, slots=True)
class DecodedPicture:
    """A decoded frame."""

    decoded: av.VideoFrame
    pixel_aspect: float
    orientation: Orientation
    reformatters: Reformatters

    def luma(self) -> Image:
        frame, (width, height) = self.decoded, self._size(LONGEST_SIDE)
        is_usable = frame.format.name in _FORMATS_WITH_LUMA_PLANE
        if not is_usable or (width, height) != (frame.width, frame.height):
            # Converting to "gray" would stretch the range, unlike frames that need no converting.
            layout = None if is_usable else "yuv420p"
            frame = self.reformatters.luma.reformat(frame, width, height, layout)
        plane = frame.planes[0]
        rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
        return self.orientation.upright(rows[:, : plane.width])

    def bgr(self, longest_side: int | None = None) -> Image:
        width, height = self._size(longest_side or LONGEST_SIDE)
        pixels = self.reformatters.bgr.reformat(self.decoded, width, height, "bgr24").to_ndarray()
        return self.orientation.upright(pixels.astype(np.uint8, copy=False)).copy()

    def _size(self, longest_side: int) -> tuple[int, int]:
        return fitted(self.decoded.width * self.pixel_aspect, self.decoded.height, longest_side)
