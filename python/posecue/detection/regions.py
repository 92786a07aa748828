"""Decides whether two boxes show one person."""

import numpy as np

from posecue.arrays import Flags, Floats

# Of the smaller box, so that an arm taken for a small person lies in its owner's region.
_SHARED = 0.55


def same_region(boxes: Floats, others: Floats) -> Flags:
    """[box, other], for boxes as x0, y0, x1, y1."""
    a, b = boxes[:, None], others
    width = np.minimum(a[..., 2], b[:, 2]) - np.maximum(a[..., 0], b[:, 0])
    height = np.minimum(a[..., 3], b[:, 3]) - np.maximum(a[..., 1], b[:, 1])
    return width * np.maximum(height, 0) > _SHARED * np.minimum(_areas(a), _areas(b))


def _areas(boxes: Floats) -> Floats:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])
