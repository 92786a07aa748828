"""A video with known truth."""

from dataclasses import dataclass

import numpy as np

from posecue.synthetic.camera import Camera
from posecue.synthetic.figure import Figure
from posecue.synthetic.geometry import Picture
from posecue.synthetic.sensor import Sensor
from posecue.synthetic.stage import Stage

_SENSOR = Sensor(blur=0.5, noise=0.8)


@dataclass(frozen=True)
class Truth:
    """One action by one figure, from `start` to `end` in seconds."""

    action: str
    start: float
    end: float
    figure: Figure
    camera: Camera

    def box(self, time: float) -> list[float]:
        """[x0, y0, x1, y1] round the figure, as fractions of the picture and cut to it."""
        solid = self.figure.capsules(np.array([time]))
        centres = self.camera.project(solid.ends)[0, ..., :2] + 0.5
        radii = (solid.radii * self.camera.focal / self.camera.local(solid.ends)[..., 2])[
            0, ..., None
        ]
        corners = np.array([(centres - radii).min(axis=(0, 1)), (centres + radii).max(axis=(0, 1))])
        return np.clip(corners / (self.camera.width, self.camera.height), 0, 1).ravel().tolist()


@dataclass(frozen=True)
class Scene:
    stage: Stage
    figures: list[Figure]
    truth: list[Truth]  # In order of their starts.
    seconds: float
    fps: float = 15.0

    def frame(self, time: float) -> Picture:
        """The grey picture at any time; after `seconds` the scene starts again."""
        time %= self.seconds
        picture = next(self.stage.film(self.figures, np.array([time])))
        return _SENSOR.capture(picture, np.random.default_rng(round(time * 1000)))
