"""Measures over time of joints that are sampled evenly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from posecue.arrays import Flags, Floats
from posecue.training.actors import runs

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


def bridged(mask: Flags, seconds: float) -> Flags:
    """Fills the short gaps between true stretches."""
    filled = mask.copy()
    for gap in runs(~mask):
        inner = gap.start > 0 and gap.stop < len(mask)
        filled[gap] = inner and gap.stop - gap.start <= seconds * RATE
    return filled
