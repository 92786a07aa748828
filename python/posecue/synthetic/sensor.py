"""What a cheap camera and its codec do to a picture."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from posecue.synthetic.backgrounds import as_picture
from posecue.synthetic.geometry import Picture, Random, log_uniform


@dataclass(frozen=True)
class Sensor:
    resolution: float = 1.0  # The share of the lines that it really has.
    blur: float = 0.5  # Pixels.
    gamma: float = 1.0
    black: float = 0.0
    white: float = 255.0
    noise: float = 1.0  # Grey levels.
    quality: int | None = None  # Of block compression, as in JPEG.

    @staticmethod
    def random(rng: Random) -> "Sensor":
        faded = rng.random() < 0.3
        return Sensor(
            resolution=rng.uniform(0.48, 0.7) if rng.random() < 0.3 else 1.0,
            blur=log_uniform(rng, 0.35, 1.0),
            gamma=log_uniform(rng, 0.7, 1.4),
            black=rng.uniform(0, 55) if faded else rng.uniform(-12, 12),
            white=rng.uniform(130, 240) if faded else rng.uniform(225, 290),
            noise=log_uniform(rng, 0.3, 3.5),
            quality=int(rng.integers(30, 85)) if rng.random() < 0.35 else None,
        )

    def capture(self, picture: Picture, rng: Random) -> Picture:
        height, width = picture.shape
        image = cv2.GaussianBlur(picture, (5, 5), self.blur)
        image = cv2.resize(image, None, fx=self.resolution, fy=self.resolution)
        image = cv2.LUT(image, _tone_curve(self.gamma, self.black, self.white))
        noise = _noise_bank(image.size)[rng.integers(image.size) :][: image.size]
        image = cv2.addWeighted(
            image, 1, noise.reshape(image.shape), self.noise, 0, dtype=cv2.CV_8U
        )
        if self.quality is not None:
            packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, self.quality])[1]
            image = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
        return np.asarray(cv2.resize(image, (width, height)), np.uint8)


@lru_cache(maxsize=4)
def _tone_curve(gamma: float, black: float, white: float) -> Picture:
    return as_picture(black + (white - black) * np.linspace(0, 1, 256) ** gamma)


@lru_cache(maxsize=4)
def _noise_bank(pixels: int) -> NDArray[np.float32]:
    """Frames take random slices of it, because fresh noise costs more than drawing a figure."""
    return np.random.default_rng(0).standard_normal(2 * pixels, dtype=np.float32)
