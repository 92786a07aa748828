"""A pinhole camera."""

from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.geometry import FORWARD, LEFT, UP, rotated

NEAREST = 0.15  # Metres; nothing nearer is drawn.


@dataclass(frozen=True)
class Camera:
    position: Floats
    axes: Floats  # Rows: the picture's right, its down, and the line of sight.
    focal: float  # Pixels.
    width: int = 320
    height: int = 240

    def local(self, points: Floats) -> Floats:
        return (points - self.position) @ self.axes.T

    def project(self, points: Floats) -> Floats:
        """x and y in pixels, and a depth whose steps are as long as a pixel is there."""
        local = self.local(points)
        distance = np.maximum(local[..., 2:], NEAREST)
        centre = (np.array([self.width, self.height]) - 1) / 2
        pixels = self.focal * local[..., :2] / distance + centre
        return np.concatenate([pixels, self.focal * np.log(distance)], axis=-1)


def camera_axes(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Floats:
    """Radians. With all zero the camera faces a figure at rest; a positive pitch looks down."""
    level = rotated(np.array([LEFT, -UP, -FORWARD]), FORWARD, roll)
    return rotated(rotated(level, LEFT, -pitch), UP, yaw)
