"""Zones and ignored areas: polygons in fractions of the upright frame."""

from collections.abc import Sequence

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.errors import UsageError
from posecue.events import Box

# Someone cut off by the frame's edge is inside an area that is drawn up to about that edge.
_EDGE = 0.01
_GRID = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), axis=-1).reshape(-1, 2)
_MOST_OF_BOX = 2 / 3


class Area:
    def __init__(self, corners: Sequence[Sequence[float]]) -> None:
        self.corners = np.array(corners, float)
        if not ((self.corners >= 0) & (self.corners <= 1)).all():
            raise UsageError("corners are fractions of the picture, from 0 to 1, not pixels")
        if np.linalg.matrix_rank(self.corners - self.corners[0], tol=1e-9) < 2:
            raise UsageError("the corners lie on one line")

    def holds_feet(self, box: Box) -> bool:
        """The feet are the middle of the box's lower edge."""
        feet = np.clip([[(box[0] + box[2]) / 2, box[3]]], _EDGE, 1 - _EDGE)
        return bool(self.holds(feet)[0])

    def covers(self, box: Box) -> bool:
        """Also true for someone on a screen or behind a window, whose feet are out of sight."""
        points = box[:2] + _GRID * np.subtract(box[2:], box[:2])
        return self.holds_feet(box) or bool(self.holds(points).mean() >= _MOST_OF_BOX)

    def holds(self, points: Floats) -> Flags:
        """By whether a ray from each point crosses an odd number of edges."""
        (x0, y0), (x1, y1) = self.corners.T, np.roll(self.corners, 1, axis=0).T
        x, y = points.T[..., None]
        is_left = ((x - x0) * (y1 - y0) < (y - y0) * (x1 - x0)) == (y1 > y0)
        return (((y0 > y) != (y1 > y)) & is_left).sum(axis=1) % 2 == 1
