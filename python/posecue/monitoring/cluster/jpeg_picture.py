"""A picture small enough to send from a worker to the live page."""

from dataclasses import dataclass

import cv2
import numpy as np

from posecue.drawing import to_jpeg
from posecue.video.frame import Image, Picture, fitted

_LONGEST_SIDE = 960


@dataclass(frozen=True, repr=False)
class JpegPicture:
    jpeg: bytes

    @classmethod
    def of(cls, picture: Picture) -> "JpegPicture":
        return cls(to_jpeg(picture.bgr(_LONGEST_SIDE), 90))

    def luma(self) -> Image:
        return self._decoded(cv2.IMREAD_GRAYSCALE)

    def bgr(self, longest_side: int | None = None) -> Image:
        image = self._decoded(cv2.IMREAD_COLOR)
        size = fitted(image.shape[1], image.shape[0], longest_side)
        return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)

    def _decoded(self, colours: int) -> Image:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), colours), np.uint8)
