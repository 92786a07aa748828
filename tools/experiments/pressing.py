"""Renders a figure that reaches sideways and presses, before a wall with no features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posecue.datasets.labels import Keyframe
from posecue.skeleton import Joint
from posecue.synthetic import Truth
from posecue.synthetic.body import HEIGHT, Body, retarget
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.figure import Figure
from posecue.synthetic.geometry import Floats, Picture, Random, ease, mix, unit, vector
from posecue.synthetic.motion import Grip, Motion, held
from posecue.synthetic.outfit import Outfit
from posecue.synthetic.posing import hang_arms, reach, stand, trunk
from posecue.synthetic.sensor import Sensor
from posecue.synthetic.stage import Light, Stage

FPS = 15
SIZE = (384, 240)
_FIGURE_PIXELS = 150
_DISTANCE = 6.0  # Metres.
_CAMERA = Camera(vector(0, 1, _DISTANCE), camera_axes(), _FIGURE_PIXELS * _DISTANCE / HEIGHT, *SIZE)
_LIGHT = Light(unit(vector(-0.15, 1, 0.55)))
_SENSOR = Sensor(noise=0.8)
_WALL, _FLOOR, _FLOOR_ROW = 185, 150, 190
_MOTION_FPS = 60
_KEYFRAME_STEP = 3


@dataclass(frozen=True)
class Take:
    """One figure's movement. Filming it twice gives the same pixels."""

    figure: Figure
    times: Floats
    noise_seed: int

    @staticmethod
    def random(rng: Random, leeway: float) -> "Take":
        """It stands up to `leeway` metres to either side of the picture's middle."""
        seconds, body = rng.uniform(2, 3), Body.random(rng)
        outfit = Outfit.random(rng, top=rng.uniform(35, 120), bottom=rng.uniform(30, 90), skin=130)
        place = vector(rng.uniform(-leeway, leeway), 0, rng.uniform(-0.3, 0.3))
        figure = Figure(body, outfit, retarget(_presses(rng, seconds), body).moved(place))
        return Take(figure, np.arange(int(seconds * FPS)) / FPS, int(rng.integers(2**32)))

    @property
    def seconds(self) -> float:
        return len(self.times) / FPS

    @property
    def joints(self) -> Floats:
        """In pixels from the picture's corner, for each frame."""
        return _CAMERA.project(self.figure.motion.at(self.times))[..., :2] + 0.5

    @property
    def furthest_wrist(self) -> Floats:
        wrist = self.joints[:, Joint.LEFT_WRIST]
        return wrist[wrist[:, 0].argmax()]

    def frames(self, background: Picture) -> Iterator[Picture]:
        rng = np.random.default_rng(self.noise_seed)
        for picture in Stage(_CAMERA, background, _LIGHT).film([self.figure], self.times):
            yield _SENSOR.capture(picture, rng)

    def keyframes(self) -> list[Keyframe]:
        truth = Truth("press", 0, self.seconds, self.figure, _CAMERA)
        frames = list(zip(self.times.tolist(), self.joints / SIZE, strict=True))[::_KEYFRAME_STEP]
        return [Keyframe(time, tuple(truth.box(time)), joints) for time, joints in frames]


def bare_wall() -> Picture:
    """Every column is the same."""
    wall = np.full(SIZE[::-1], _WALL, np.uint8)
    wall[_FLOOR_ROW:] = _FLOOR
    return wall


def _presses(rng: Random, seconds: float) -> Motion:
    times = np.arange(np.ceil(seconds * _MOTION_FPS) + 1) / _MOTION_FPS
    joints = trunk(rng, times)
    hang_arms(rng, joints, times)
    phase = 2 * np.pi * (rng.uniform(0.9, 1.3) * times + rng.random())
    drawn_back = vector(rng.uniform(0.42, 0.5), rng.uniform(-0.16, -0.08), 0.12)
    stretched = vector(0.7, rng.uniform(-0.06, 0.04), 0.02)
    reach(joints, 0, mix(drawn_back, stretched, ease(np.sin(phase), -1, 0.8)[:, None]), 0.2)
    return Motion(stand(rng, joints, times), _MOTION_FPS, held(Grip.FLAT))
