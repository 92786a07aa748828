"""Checks boxes and points, and turns their pixels into fractions of the frame."""

from collections.abc import Mapping

import numpy as np

from posecue.arrays import Floats
from posecue.datasets.drafts import Point, Size
from posecue.datasets.joints import joints_from
from posecue.datasets.problems import DataError
from posecue.events import Box

# In frames. A body that the edge cuts may be drawn whole.
_FARTHEST_OUTSIDE = 2.0


def box_fractions(box: Box, size: Size) -> Box:
    x0, y0, x1, y1 = (value / side for value, side in zip(box, size * 2, strict=True))
    shown = f"the box [{', '.join(f'{value:g}' for value in box)}]"
    if not (x0 < x1 and y0 < y1):
        raise DataError(f"{shown} is empty; a box is [left, top, right, bottom]")
    if x1 <= 0 or y1 <= 0 or x0 >= 1 or y0 >= 1 or not _near_frame(x0, y0, x1, y1):
        raise DataError(f"{shown} lies outside the {size[0]}x{size[1]} picture")
    if box[2] - box[0] <= 1 and box[3] - box[1] <= 1:
        raise DataError(f"{shown} is one pixel at most; give pixels, not fractions")
    return x0, y0, x1, y1


def joint_fractions(points: Mapping[str, Point | None], size: Size) -> Floats | None:
    present = {name: point for name, point in points.items() if point}
    for name, (x, y) in present.items():
        if not _near_frame(x / size[0], y / size[1]):
            raise DataError(f"{name} at ({x:g}, {y:g}) is outside the {size[0]}x{size[1]} picture")
    if len(present) > 1 and all(0 <= value <= 1 for point in present.values() for value in point):
        raise DataError("all joints lie in the first pixel; give pixels, not fractions")
    joints = joints_from(points) / size
    return None if np.isnan(joints).all() else joints


def _near_frame(*fractions: float) -> bool:
    return all(-_FARTHEST_OUTSIDE <= value <= 1 + _FARTHEST_OUTSIDE for value in fractions)
