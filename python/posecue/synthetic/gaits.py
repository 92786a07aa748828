"""Scripted walking and running, along +z."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from posecue.synthetic.body import ANKLE_HEIGHT
from posecue.synthetic.geometry import LEFT, UP, Floats, Random, vector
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
        thigh, knee = vigour * repeated(gait.thigh, own), vigour * repeated(gait.knee, own)
        point_limb(joints, leg, _swung(thigh, -0.01 * side), _swung(thigh - knee, -0.03 * side))
        ahead = -np.cos(2 * np.pi * (own + 0.04))
        upper = arm_swing * ahead - elbow / 6
        lower = upper + elbow + 0.4 * arm_swing * ahead
        point_limb(
            joints, arm, _swung(upper, 0.18 * side), _swung(lower, (0.12 - elbow / 250) * side)
        )
    turn_upper_body(joints, UP, np.radians(arm_swing) * 0.3 * np.cos(2 * np.pi * cycle))
    turn_upper_body(joints, LEFT, np.full_like(times, np.radians(rng.uniform(*gait.lean))))

    bounce = gait.bounce * (1 + np.cos(4 * np.pi * (cycle - gait.lowest_at)))
    height = ANKLE_HEIGHT + BODY.thigh + BODY.shin - bounce
    sway = 0.018 * np.sin(2 * np.pi * cycle)
    return joints + vector(sway, height, vigour * gait.stride * strides)[:, None]


def repeated(curve: tuple[float, ...], cycle: Floats) -> Floats:
    knots = np.linspace(0, 1, len(curve) + 1)
    return CubicSpline(knots, [*curve, curve[0]], bc_type="periodic")(cycle)


def _swung(degrees: Floats, sideways: float) -> Floats:
    return vector(sideways, -np.cos(np.radians(degrees)), np.sin(np.radians(degrees)))
