"""Scripted arm movements. Each poses the arms of a trunk that already has them hanging."""

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.geometry import FORWARD, LEFT, UP, Random, ease, mix, vector, wander
from posecue.synthetic.motion import ARMS, SIDES
from posecue.synthetic.posing import point_limb, reach, turn_upper_body


def wave(rng: Random, joints: Floats, times: Floats) -> None:
    arm = int(rng.integers(2))
    if rng.random() < 0.62:  # From the elbow, beside the head.
        phase, swing = _rhythm(rng, times, rng.uniform(1.3, 2.8)), rng.uniform(13, 36)
        upper = rng.uniform(25, 105) + rng.uniform(0.1, 0.3) * swing * np.sin(phase + 0.4)
        lower = rng.uniform(160, 186) + swing * np.sin(phase) * _vigour(rng, times)
        _swing_arm(joints, arm, upper, lower, rng.uniform(0.2, 0.9), rng.uniform(0.1, 0.45))
    else:
        hertz, swing = rng.uniform(0.6, 1.6), rng.uniform(18, 45)
        phase = _rhythm(rng, times, hertz * min(1, 30 / swing))
        upper = rng.uniform(145, 168) - swing + swing * np.sin(phase) * _vigour(rng, times)
        lower = upper + rng.uniform(15, 40) + rng.uniform(8, 25) * np.sin(phase - 0.5)
        _swing_arm(joints, arm, upper, lower, rng.uniform(0.1, 0.4), rng.uniform(0.1, 0.3))
    turn_upper_body(joints, FORWARD, SIDES[arm] * (0.03 + 0.012 * np.sin(phase)))


def wave_both(rng: Random, joints: Floats, times: Floats) -> None:
    wide = rng.random() < 0.55  # From shoulder height or below to over the head.
    swing = rng.uniform(30, 70) if wide else rng.uniform(8, 25)
    phase = _rhythm(rng, times, rng.uniform(26, 42) / swing if wide else rng.uniform(0.9, 2.0))
    highest, crook, whip = rng.uniform(135, 168), rng.uniform(15, 40), rng.uniform(10, 30)
    parallel = not wide and rng.random() < 0.25
    ahead = rng.uniform(0.05, 0.4)
    for arm in range(2):
        own = phase + arm * (np.pi if parallel else rng.normal(0, 0.15))
        upper = highest + rng.normal(0, 4) + swing * (np.sin(own) - 1)
        _swing_arm(
            joints,
            arm,
            upper,
            upper + crook * ease(upper, 0, 90) + whip * np.sin(own - 0.4),
            ahead,
            ahead,
        )


def clap(rng: Random, joints: Floats, times: Floats) -> None:
    wide = rng.random() < 0.4
    opening = rng.uniform(0.25, 0.6) if wide else rng.uniform(0.06, 0.2)
    phase = _rhythm(rng, times, rng.uniform(0.7, 1.5) if wide else rng.uniform(1.7, 3.6))
    # Hands meet at speed and turn gently where they are furthest apart.
    apart = np.abs(np.sin(phase / 2)) ** rng.uniform(1.1, 1.8) * _vigour(rng, times)
    height, ahead = rng.uniform(-0.2 if wide else -0.25, 0.0), rng.uniform(0.24, 0.42)
    slant, elbow_out = rng.normal(0, 0.2), rng.uniform(0.3, 1.0)
    for arm in range(2):
        out = opening * apart * rng.uniform(0.85, 1.1)
        rise = SIDES[arm] * slant * np.minimum(out, 0.15)
        reach(joints, arm, vector(0.035 + out, height + rise, ahead - 0.45 * out**2), elbow_out)


def box(rng: Random, joints: Floats, times: Floats) -> None:
    phase = _rhythm(rng, times, rng.uniform(0.7, 1.5))
    guard = vector(rng.uniform(0.08, 0.17), rng.uniform(-0.2, 0.08), rng.uniform(0.16, 0.26))
    target = vector(rng.uniform(0.02, 0.14), rng.uniform(-0.12, 0.1), rng.uniform(0.45, 0.56))
    snap, twist = rng.uniform(-0.8, 0.2), rng.uniform(0.08, 0.4)
    one_armed = rng.random() < 0.2
    thrust = [ease(np.sin(phase), snap, 1), ease(-np.sin(phase), snap, 1) * (not one_armed)]
    for arm in range(2):
        aim = target + 0.035 * vector(wander(rng, times, 0.8), wander(rng, times, 0.8), 0)
        reach(joints, arm, mix(guard, aim, thrust[arm][:, None]), rng.uniform(0.15, 0.7))
    turn_upper_body(joints, UP, twist * (thrust[1] - thrust[0]))
    turn_upper_body(joints, LEFT, rng.uniform(0, 0.15) + 0.04 * (thrust[0] + thrust[1]))


def talk(rng: Random, joints: Floats, times: Floats) -> None:
    """Hands that move in front of the body, with no rhythm and without meeting."""
    for arm in rng.permutation(2)[: rng.integers(1, 3)]:
        pace, extent = rng.uniform(0.3, 0.9), rng.uniform(0.04, 0.13)
        drift = vector(*(wander(rng, times, pace) for _ in range(3))) * extent * [0.7, 1.2, 0.6]
        middle = vector(rng.uniform(0.15, 0.28), rng.uniform(-0.38, -0.14), rng.uniform(0.22, 0.33))
        reach(joints, int(arm), middle + drift, rng.uniform(0.2, 0.7))


def touch_head(rng: Random, joints: Floats, times: Floats) -> None:
    """A hand that goes to the face or hair, stays a while and returns."""
    lifted = ease(np.sin(_rhythm(rng, times, rng.uniform(0.2, 0.4))), -0.8, 0.2)[:, None]
    head = vector(rng.uniform(0.04, 0.17), rng.uniform(0.02, 0.22), rng.uniform(0.08, 0.17))
    path = mix(vector(0.22, -0.47, 0.12), head, lifted) + lifted * (1 - lifted) * FORWARD * 0.7
    reach(joints, int(rng.integers(2)), path, rng.uniform(0.3, 1.2))


def idle(rng: Random, joints: Floats, times: Floats) -> None:
    turn_upper_body(joints, UP, rng.uniform(0.03, 0.2) * wander(rng, times, 0.15))


def _rhythm(rng: Random, times: Floats, hertz: float) -> Floats:
    """A phase that keeps time as loosely as a person does."""
    return 2 * np.pi * (hertz * times + rng.random()) + 0.35 * wander(rng, times, 0.3 * hertz)


def _vigour(rng: Random, times: Floats) -> Floats:
    return 1 + 0.13 * wander(rng, times, 0.4)


def _swing_arm(
    joints: Floats, arm: int, upper: Floats, lower: Floats, upper_ahead: float, lower_ahead: float
) -> None:
    """`upper` and `lower` are each bone's degrees from hanging down, outwards."""
    bones = [
        vector(SIDES[arm] * np.sin(angle), -np.cos(angle), ahead)
        for angle, ahead in ((np.radians(upper), upper_ahead), (np.radians(lower), lower_ahead))
    ]
    point_limb(joints, ARMS[arm], *bones)
