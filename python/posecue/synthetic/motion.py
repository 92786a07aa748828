"""A skeleton's movement through time."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.geometry import UP, across, cross, mix, rotated, unit

ARMS = (
    (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST),
)
LEGS = (
    (Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE),
    (Joint.RIGHT_HIP, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE),
)
SHOULDERS, ELBOWS, WRISTS = (list(pair) for pair in zip(*ARMS, strict=True))
HIPS, KNEES, ANKLES = (list(pair) for pair in zip(*LEGS, strict=True))
SPINE = [Joint.HEAD, Joint.NECK, Joint.PELVIS]
SIDES = (1.0, -1.0)  # The sign of x for the left and right limb.

_MIRRORED = [*SPINE, *ARMS[1], *ARMS[0], *LEGS[1], *LEGS[0]]


class Grip(Enum):
    """What raised hands do. The skeleton ends at the wrists, so it cannot tell."""

    RELAXED = auto()
    SPREAD = auto()
    FLAT = auto()
    FIST = auto()

    @staticmethod
    def of(action: str | None) -> "Grip":
        grips = {
            "wave": Grip.SPREAD,
            "wave_both": Grip.SPREAD,
            "clap": Grip.FLAT,
            "box": Grip.FIST,
            "run": Grip.FIST,
        }
        return grips.get(action or "", Grip.RELAXED)


Grips = tuple[tuple[float, Grip], ...]  # Each with the time from which it is held.


def held(grip: Grip) -> Grips:
    return ((0.0, grip),)


@dataclass(frozen=True)
class Motion:
    joints: Floats  # [frames, 15, 3]
    fps: float
    grips: Grips = ()

    @property
    def times(self) -> Floats:
        return np.arange(len(self.joints)) / self.fps

    @property
    def seconds(self) -> float:
        return (len(self.joints) - 1) / self.fps

    def at(self, times: Floats) -> Floats:
        """Joints at any times; the first and last pose are held."""
        position = np.clip(times * self.fps, 0, len(self.joints) - 1)
        before, after = np.floor(position).astype(int), np.ceil(position).astype(int)
        return mix(self.joints[before], self.joints[after], (position - before)[:, None, None])

    def grip_at(self, time: float) -> Grip:
        return next((grip for since, grip in reversed(self.grips) if since <= time), Grip.RELAXED)

    def mirrored(self) -> "Motion":
        return replace(self, joints=self.joints[:, _MIRRORED] * [-1, 1, 1])

    def faster(self, factor: float) -> "Motion":
        grips = tuple((since / factor, grip) for since, grip in self.grips)
        return replace(self, fps=self.fps * factor, grips=grips)

    def delayed(self, frames: int) -> "Motion":
        """It holds its first pose meanwhile."""
        joints = np.concatenate([np.repeat(self.joints[:1], frames, axis=0), self.joints])
        grips = tuple((since + frames / self.fps, grip) for since, grip in self.grips)
        return replace(self, joints=joints, grips=grips)

    def turned(self, angle: float) -> "Motion":
        """Turned to its own left about the origin."""
        return replace(self, joints=rotated(self.joints, UP, angle))

    def moved(self, offset: Floats) -> "Motion":
        return replace(self, joints=self.joints + offset)


def body_axes(joints: Floats, pair: list[Joint]) -> tuple[Floats, Floats, Floats]:
    """Left, up and forward at the shoulders or the hips."""
    up = unit(joints[:, SHOULDERS].mean(axis=1) - joints[:, HIPS].mean(axis=1))
    left = across(joints[:, pair[0]] - joints[:, pair[1]], up)
    return left, up, cross(left, up)


def heading(joints: Floats) -> float:
    """The mean angle by which the body is turned to its left from facing +z."""
    left = (body_axes(joints, SHOULDERS)[0] + body_axes(joints, HIPS)[0]).mean(axis=0)
    return float(np.arctan2(-left[2], left[0]))
