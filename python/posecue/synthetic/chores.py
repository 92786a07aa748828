"""Everyday arm movements that are easily taken for a gesture. They pose arms as `gestures` do."""

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.geometry import FORWARD, LEFT, UP, Random, ease, mix, vector, wander
from posecue.synthetic.posing import reach, turn_upper_body

_HANGING = vector(0.22, -0.48, 0.1)


def type_keys(rng: Random, joints: Floats, times: Floats) -> None:
    keys = vector(rng.uniform(0.08, 0.16), rng.uniform(-0.34, -0.22), rng.uniform(0.3, 0.42))
    for arm in range(2):
        taps = vector(0.03 * wander(rng, times, 0.7), 0.01 * wander(rng, times, 4), 0)
        reach(joints, arm, keys + taps, 0.4)
    turn_upper_body(joints, LEFT, rng.uniform(0, 0.2) + 0.03 * wander(rng, times, 0.2))


def sign(rng: Random, joints: Floats, times: Floats) -> None:
    """Quick moves between places before the chest and face, with short stops."""
    beats = np.cumsum(rng.uniform(0.22, 0.6, int(times[-1] / 0.22) + 2)) - 0.6
    for arm, highest in zip(rng.permutation(2), (0.14, -0.08), strict=True):
        places = rng.uniform((0.04, -0.32, 0.16), (0.3, highest, 0.36), (len(beats) + 1, 3))
        moves = ease(times[:, None] - beats, 0, rng.uniform(0.2, 0.3)) @ np.diff(places, axis=0)
        reach(joints, int(arm), places[0] + moves, rng.uniform(0.3, 0.9))


def point(rng: Random, joints: Floats, times: Floats) -> None:
    """An arm held out, to show or fetch something."""
    bearing, rise = rng.uniform(-0.2, 1.5), rng.uniform(-0.4, 0.9)
    way = vector(np.sin(bearing) * np.cos(rise), np.sin(rise), np.cos(bearing) * np.cos(rise))
    target = 0.17 * LEFT + rng.uniform(0.42, 0.53) * way
    reach(joints, int(rng.integers(2)), _there_and_back(rng, times, target)[0], 0.5)


def stretch(rng: Random, joints: Floats, times: Floats) -> None:
    target = vector(rng.uniform(0.08, 0.5), rng.uniform(0.15, 0.52), rng.uniform(-0.05, 0.15))
    path, amount = _there_and_back(rng, times, target, slowness=1.7)
    for arm in range(2):
        reach(joints, arm, path, 2.0)
    turn_upper_body(joints, LEFT, -rng.uniform(0, 0.2) * amount)
    turn_upper_body(joints, FORWARD, rng.normal(0, 0.12) * amount)


def drink(rng: Random, joints: Floats, times: Floats) -> None:
    path, amount = _there_and_back(rng, times, vector(0.06, 0.1, 0.19), vector(0.16, -0.28, 0.28))
    reach(joints, int(rng.integers(2)), path, rng.uniform(0.3, 1.2))
    turn_upper_body(joints, LEFT, -0.07 * amount)


def scratch(rng: Random, joints: Floats, times: Floats) -> None:
    head = vector(rng.uniform(0.1, 0.17), rng.uniform(0.1, 0.28), rng.uniform(-0.04, 0.1))
    path, amount = _there_and_back(rng, times, head)
    rubbing = 0.014 * amount * np.sin(2 * np.pi * rng.uniform(2.5, 4.5) * times)
    reach(joints, int(rng.integers(2)), path + vector(0, rubbing, rubbing), rng.uniform(1, 2.5))


def sweep(rng: Random, joints: Floats, times: Floats) -> None:
    stroke = np.sin(2 * np.pi * rng.uniform(0.5, 1.1) * times + wander(rng, times, 0.3))
    across, along = rng.uniform(0.03, 0.16, 2)
    reach(joints, 0, vector(0.04 + 0.5 * across * stroke, -0.2, 0.22 + 0.5 * along * stroke), 0.8)
    reach(joints, 1, vector(0.08 - across * stroke, -0.4, 0.26 + along * stroke), 0.4)
    turn_upper_body(joints, UP, 1.5 * across * stroke)
    turn_upper_body(joints, LEFT, rng.uniform(0.1, 0.45) + 0.4 * along * stroke)


def _there_and_back(
    rng: Random, times: Floats, target: Floats, rest: Floats = _HANGING, slowness: float = 1
) -> tuple[Floats, Floats]:
    """A wrist's path, and how far along it the wrist is."""
    start, rising = rng.uniform(0, 1), slowness * rng.uniform(0.45, 0.9)
    leaves = start + rising + rng.uniform(0.5, 2)
    amount = ease(times, start, start + rising) - ease(times, leaves, leaves + 1.2 * rising)
    arc = vector(0, 0, 0.8 * amount * (1 - amount))
    return mix(rest, target, amount[:, None]) + arc, amount
