"""A frame, whose pixels are converted only when someone asks for them."""

from dataclasses import dataclass
from typing import Protocol

import av
import numpy as np

from posecue.arrays import Bytes

Image = Bytes


class Picture(Protocol):
    """Pixels in their source's own format."""

    def luma(self) -> Image: ...

    def bgr(self, longest_side: int | None = None) -> Image: ...


@dataclass(frozen=True, slots=True)
class Frame:
    """An upright picture with square pixels, at a time in seconds."""

    time: float
    picture: Picture
    # Changes at a clock jump or a damaged frame: a difference across it is not motion.
    segment: int = 0

    def luma(self) -> Image:
        """Height x width. Often a strided view of the decoder's memory, so do not write to it."""
        return self.picture.luma()

    def bgr(self, longest_side: int | None = None) -> Image:
        """Height x width x 3, as a contiguous copy that is free to draw on. Any thread may ask.

        It is scaled down, never up, to fit `longest_side`.
        """
        return self.picture.bgr(longest_side)


@dataclass(frozen=True, slots=True)
class NoPicture:
    """A live source was heard from, but has no frame to show for it."""

    reason: str


@dataclass(frozen=True, slots=True)
class GreyPicture:
    """A picture that is an array already."""

    pixels: Image

    def luma(self) -> Image:
        return self.pixels

    def bgr(self, longest_side: int | None = None) -> Image:
        if longest_side is None:
            return np.dstack([self.pixels] * 3)
        width, height = fitted(self.pixels.shape[1], self.pixels.shape[0], longest_side)
        grey = av.VideoFrame.from_ndarray(self.pixels, format="gray")
        return np.array(grey.to_ndarray(width=width, height=height, format="bgr24"), np.uint8)


def fitted(width: float, height: float, longest_side: int | None) -> tuple[int, int]:
    """The size in whole pixels, scaled down if a side is too long."""
    scale = min(1.0, longest_side / max(width, height)) if longest_side else 1.0
    return max(1, round(width * scale)), max(1, round(height * scale))
