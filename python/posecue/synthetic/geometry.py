"""Vector arithmetic over the last axis.

The world is in metres, y up and right-handed. A figure at rest faces +z, so its left is +x.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from posecue.arrays import Bytes, Floats

Picture: TypeAlias = Bytes
Random: TypeAlias = np.random.Generator

LEFT, UP, FORWARD = np.eye(3)
LEVEL = LEFT + FORWARD  # Times a vector, its part along the floor.


def vector(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)


def dot(a: Floats, b: Floats) -> Floats:
    """Keeps the last axis, so that the result scales vectors."""
    return (a * b).sum(axis=-1, keepdims=True)


def cross(a: Floats, b: Floats) -> Floats:
    """Several times as fast as NumPy's on the few vectors of one frame."""
    following, preceding = [1, 2, 0], [2, 0, 1]
    return a[..., following] * b[..., preceding] - a[..., preceding] * b[..., following]


def length(a: Floats) -> Floats:
    return np.sqrt(dot(a, a))


def unit(a: Floats) -> Floats:
    return a / (length(a) + 1e-9)


def across(a: Floats, axis: Floats) -> Floats:
    """The direction of `a` at right angles to the unit vector `axis`."""
    return unit(a - dot(a, axis) * axis)


def bearing(way: Floats) -> float:
    """Radians to the left of +z."""
    return float(np.arctan2(way[0], way[2]))


def mix(a: Floats | float, b: Floats | float, amount: Floats | float) -> Floats:
    return np.asarray(a + amount * (b - a))


def ease(value: Floats, start: float, end: float) -> Floats:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def rotated(a: Floats, axis: Floats, angle: Floats | float) -> Floats:
    along = dot(a, axis) * axis
    return along + (a - along) * np.cos(angle) + cross(axis, a) * np.sin(angle)


def carried(a: Floats, start: Floats, end: Floats) -> Floats:
    """`a`, at right angles to `start`, after the shortest turn from `start` to `end`."""
    return across(a - dot(a, end) / (1.001 + dot(start, end)) * (start + end), end)


def bend(
    root: Floats, tip: Floats, hint: Floats, upper: float, lower: float
) -> tuple[Floats, Floats]:
    """The middle and end of a two-bone limb that reaches for `tip` and bends towards `hint`."""
    line = unit(tip - root)
    reach = np.clip(length(tip - root), abs(upper - lower) + 0.02, upper + lower - 1e-4)
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)
    middle = root + along * line + np.sqrt(upper**2 - along**2) * across(hint, line)
    return middle, root + reach * line


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def wander(rng: Random, times: Floats, hertz: float) -> Floats:
    """A smooth random signal of about this frequency, mostly within -1..1."""
    rates = 2 * np.pi * hertz * rng.uniform(0.4, 1.6, 4)
    return np.sin(times[:, None] * rates + rng.uniform(0, 2 * np.pi, 4)).sum(axis=1) / 2.5
