"""A frame, whose pixels are converted only when someone asks for them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]


class Picture(Protocol):
    """Pixels in their source's own format."""

    def luma(self) -> Image: ...

    def bgr(self) -> Image: ...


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

    def bgr(self) -> Image:
        """Height x width x 3, as a contiguous copy that is free to draw on."""
        return self.picture.bgr()


@dataclass(frozen=True, slots=True)
class GreyPicture:
    """A picture that is an array already."""

    pixels: Image

    def luma(self) -> Image:
        return self.pixels

    def bgr(self) -> Image:
        return np.dstack([self.pixels] * 3)
