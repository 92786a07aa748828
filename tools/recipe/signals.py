"""Measures over time of joints that are sampled evenly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from posecue.synthetic.geometry import Floats

Mask = NDArray[np.bool_]

RATE = 30  # Frames a second.


def norm(vectors: Floats) -> Floats:
    return np.linalg.norm(vectors, axis=-1)


def windows(values: NDArray[Any], seconds: float) -> NDArray[Any]:
    """Along a new last axis, the values from this long before each frame to this long after."""
    reach = round(seconds * RATE)
    nearby = np.arange(len(values))[:, None] + np.arange(-reach, reach + 1)
    return np.moveaxis(values[np.clip(nearby, 0, len(values) - 1)], 1, -1)


def extent(points: Floats, seconds: float) -> Floats:
    return norm(np.ptp(windows(points, seconds), axis=-1))


def stretches(mask: Mask) -> list[slice]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2)]


def bridged(mask: Mask, seconds: float) -> Mask:
    """Fills the short gaps between true stretches."""
    filled = mask.copy()
    for gap in stretches(~mask):
        inner = gap.start > 0 and gap.stop < len(mask)
        filled[gap] = inner and gap.stop - gap.start <= seconds * RATE
    return filled
