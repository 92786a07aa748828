"""Boxes that move through time, and how far two of them overlap."""

import math
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats

_SAMPLES_PER_SECOND = 30
_MOST_SAMPLES = 2048
_TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Tube:
    start: float
    end: float
    rows: Floats  # a time, then the box at that time

    def boxes(self, times: Floats | float) -> Floats:
        """Straight between the rows, and still before the first and after the last."""
        known, *edges = self.rows.T
        return np.stack([np.interp(times, known, edge) for edge in edges], axis=-1)

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def volume(self) -> float:
        return self.seconds * float(_areas(self.boxes(_samples(self.start, self.end))).mean())


@dataclass(frozen=True, eq=False)
class Detection:
    action: str
    score: float
    tube: Tube


def box_iou(a: Floats, b: Floats) -> Floats:
    """Intersection over union, of boxes along the last axis."""
    shared = _shared_areas(a, b)
    return shared / np.maximum(_areas(a) + _areas(b) - shared, _TINY)


def shared_volume(a: Tube, b: Tube) -> float:
    start, end = max(a.start, b.start), min(a.end, b.end)
    if end <= start:
        return 0.0
    times = _samples(start, end)
    return (end - start) * float(_shared_areas(a.boxes(times), b.boxes(times)).mean())


def video_iou(a: Tube, b: Tube) -> float:
    """The IoU in time, times the boxes' mean IoU while both last."""
    start, end = max(a.start, b.start), min(a.end, b.end)
    if end <= start:
        return 0.0
    times = _samples(start, end)
    in_time = (end - start) / (max(a.end, b.end) - min(a.start, b.start))
    return in_time * float(box_iou(a.boxes(times), b.boxes(times)).mean())


def _samples(start: float, end: float) -> Floats:
    count = min(max(math.ceil((end - start) * _SAMPLES_PER_SECOND), 1), _MOST_SAMPLES)
    return start + (np.arange(count) + 0.5) / count * (end - start)


def _areas(boxes: Floats) -> Floats:
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0).prod(axis=-1)


def _shared_areas(a: Floats, b: Floats) -> Floats:
    corners = np.maximum(a[..., :2], b[..., :2]), np.minimum(a[..., 2:], b[..., 2:])
    return _areas(np.concatenate(corners, axis=-1))
