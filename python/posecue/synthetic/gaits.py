"""Scripted walking and running, along +z."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from posecue.arrays import Floats
from posecue.synthetic.body import ANKLE_HEIGHT
from posecue.synthetic.geometry import LEFT, UP, Random, vector
from posecue.synthetic.motion import ARMS, LEGS, SIDES
from posecue.synthetic.posing import BODY, point_limb, trunk, turn_upper_body


@dataclass(frozen=True)
class Gait:
    """Angles are degrees. Curves start as the heel lands; pairs are ranges to draw from."""

    thigh: tuple[float, ...]  # Ahead of straight down.
    knee: tuple[float, ...]
    strides_per_second: tuple[float, float]
    stride: float  # Metres for two steps.
    bounce: float  # Metres.
    lowest_at: float  # The share of a stride at which the pelvis is lowest.
    arm_swing: tuple[float, float]
    elbow: tuple[float, float]
    lean: tuple[float, float]

    def leg(self, cycle: Floats) -> tuple[Floats, Floats]:
        """The thigh's and the knee's angle, this many strides after a heel has landed."""
        return _repeated(self.thigh, cycle), _repeated(self.knee, cycle)

    def dip(self, cycle: Floats, size: Floats | float = 1.0) -> Floats:
        """How far the pelvis is below its highest, in steps that are this share of the usual."""
        return self.bounce * size * (1 + np.cos(4 * np.pi * (cycle - self.lowest_at)))


WALK = Gait(
    thigh=(23, 20, 11, 1, -9, -17, -13, 6, 21, 26),
    knee=(4, 16, 15, 8, 6, 13, 38, 62, 50, 16),
    strides_per_second=(0.78, 1.05),
    stride=1.36,
    bounce=0.016,
    lowest_at=0.03,
    arm_swing=(6, 24),
    elbow=(10, 30),
    lean=(0, 6),
)
RUN = Gait(
    thigh=(27, 22, 4, -15, -21, -12, 8, 31, 43, 38),
    knee=(18, 40, 36, 18, 27, 66, 94, 90, 58, 24),
    strides_per_second=(1.25, 1.55),
    stride=2.2,
    bounce=0.035,
    lowest_at=0.14,
    arm_swing=(18, 40),
    elbow=(70, 105),
    lean=(4, 14),
)


def travel(rng: Random, gait: Gait, times: Floats) -> Floats:
    joints = trunk(rng, times)
    strides = rng.uniform(*gait.strides_per_second) * times
    cycle, vigour = strides + rng.random(), rng.uniform(0.8, 1.12)
    arm_swing, elbow = rng.uniform(*gait.arm_swing), rng.uniform(*gait.elbow)
    for side, arm, leg, own in zip(SIDES, ARMS, LEGS, (cycle, cycle + 0.5), strict=True):
        thigh, knee = (vigour * angle for angle in gait.leg(own))
        point_limb(joints, leg, _swung(thigh, -0.01 * side), _swung(thigh - knee, -0.03 * side))
        ahead = arm_ahead(own)
        upper = arm_swing * ahead - elbow / 6
        lower = upper + elbow + 0.4 * arm_swing * ahead
        point_limb(
            joints, arm, _swung(upper, 0.18 * side), _swung(lower, (0.12 - elbow / 250) * side)
        )
    turn_upper_body(joints, UP, np.radians(arm_swing) * 0.3 * np.cos(2 * np.pi * cycle))
    turn_upper_body(joints, LEFT, np.full_like(times, np.radians(rng.uniform(*gait.lean))))

    height = ANKLE_HEIGHT + BODY.thigh + BODY.shin - gait.dip(cycle)
    sway = 0.018 * np.sin(2 * np.pi * cycle)
    return joints + vector(sway, height, vigour * gait.stride * strides)[:, None]


def arm_ahead(cycle: Floats) -> Floats:
    """From -1 to 1. An arm swings against the leg on its side."""
    return -np.cos(2 * np.pi * (cycle + 0.04))


def _repeated(curve: tuple[float, ...], cycle: Floats) -> Floats:
    knots = np.linspace(0, 1, len(curve) + 1)
    return CubicSpline(knots, [*curve, curve[0]], bc_type="periodic")(cycle)


def _swung(degrees: Floats, sideways: float) -> Floats:
    return vector(sideways, -np.cos(np.radians(degrees)), np.sin(np.radians(degrees)))
