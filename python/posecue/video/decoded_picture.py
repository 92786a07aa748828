"""Turns what a decoder gives into upright arrays with square pixels."""

from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from posecue.video.frame import Image

_FORMATS_WITH_LUMA_PLANE = frozenset(
    {"gray", "nv12", "nv21", "yuv420p", "yuv422p", "yuv444p", "yuvj420p", "yuvj422p", "yuvj444p"}
)


@dataclass(frozen=True, slots=True)
class DecodedPicture:
    """A decoded frame. The pictures of one video share a reformatter: convert on one thread."""

    decoded: av.VideoFrame
    pixel_aspect: float
    reformatter: VideoReformatter

    def luma(self) -> Image:
        usable = self.decoded.format.name in _FORMATS_WITH_LUMA_PLANE
        # Converting to "gray" would stretch the range, unlike the frames that need no converting.
        plane = self._converted(None if usable else "yuv420p").planes[0]
        rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
        return self._upright(rows[:, : plane.width])

    def bgr(self) -> Image:
        pixels = self._converted("bgr24").to_ndarray()
        return self._upright(pixels.astype(np.uint8, copy=False)).copy()

    def _converted(self, pixel_format: str | None) -> av.VideoFrame:
        width = max(1, round(self.decoded.width * self.pixel_aspect))
        if pixel_format is None and width == self.decoded.width:
            return self.decoded
        return self.reformatter.reformat(self.decoded, width=width, format=pixel_format)

    def _upright(self, pixels: Image) -> Image:
        return np.rot90(pixels, round(self.decoded.rotation / 90))
