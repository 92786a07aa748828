"""Pictures to stand figures in front of, and furniture to hide them behind."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.geometry import Picture, Random, log_uniform


def as_picture(greys: Floats) -> Picture:
    return np.clip(np.rint(greys), 0, 255).astype(np.uint8)


def random_background(rng: Random, size: tuple[int, int], photos: Sequence[Path] = ()) -> Picture:
    """Mostly a piece of one of the photos, if there are any."""
    style = rng.random()
    if style < 0.15:
        return as_picture(_surface(rng, size))
    if not photos or style < 0.25:
        return as_picture(_clutter(rng, size))
    return as_picture(_photo(rng, size, photos[int(rng.integers(len(photos)))]))


def foreground(
    rng: Random, size: tuple[int, int], column: float, top: float
) -> tuple[Picture, Picture]:
    """A desk or sofa whose upper edge passes through (column, top): its picture and its mask."""
    width, height = size
    slope = rng.normal(0, 0.08)
    left, right = -rng.uniform(-0.03, 0.7) * width, rng.uniform(0.1, 0.7) * width
    corners = [(left, top + slope * left), (right, top + slope * right)]
    corners += [(right, top + height), (left, top + height)]
    mask = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(mask, (np.array(corners) + np.array([column, 0])).astype(np.int32), 255)
    return as_picture(_clutter(rng, size)), mask


def _photo(rng: Random, size: tuple[int, int], path: Path) -> Floats:
    photo = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if photo is None:
        raise ValueError(f"cannot read the background photo {path}")
    zoom = min(photo.shape[1] / size[0], photo.shape[0] / size[1]) * rng.triangular(0.45, 1, 1)
    width, height = max(int(size[0] * zoom), 1), max(int(size[1] * zoom), 1)
    left = rng.integers(photo.shape[1] - width + 1)
    top = rng.integers(photo.shape[0] - height + 1)
    piece = cv2.resize(photo[top : top + height, left : left + width], size).astype(float)
    return piece[:, :: rng.choice([1, -1])] * rng.uniform(0.55, 1.1)


def _surface(rng: Random, size: tuple[int, int]) -> Floats:
    """A bare wall or lawn, with uneven light and sometimes a floor."""
    width, height = size
    greys = np.full((height, width), rng.uniform(70, 225))
    if rng.random() < 0.6:
        greys[int(height * rng.uniform(0.5, 0.9)) :] *= rng.uniform(0.5, 1.15)
    roughness = log_uniform(rng, 0.5, 7)
    for cell, spread in ((120, 10), (20, roughness), (6, roughness), (2, roughness)):
        noise = rng.normal(0, spread, (height // cell + 2, width // cell + 2))
        greys += cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)
    return greys


def _clutter(rng: Random, size: tuple[int, int]) -> Floats:
    """Mostly upright boxes, as in a room, among some discs and slanted lines."""
    wall = _surface(rng, size)
    shapes = np.full(wall.shape, 128, np.uint8)
    extents = sorted((log_uniform(rng, 4, 90) for _ in range(rng.integers(6, 50))), reverse=True)
    for extent in extents:
        centre = rng.uniform((0, 0), size)
        reach = extent * rng.uniform(0.1, 1, 2)
        first, last = (centre - reach).astype(int).tolist(), (centre + reach).astype(int).tolist()
        grey, kind = rng.triangular(20, 128, 200), rng.random()
        if kind < 0.7:
            cv2.rectangle(shapes, first, last, grey, -1 if kind < 0.55 else 2)
        elif kind < 0.8:
            cv2.circle(shapes, first, int(extent / 3), grey, -1, cv2.LINE_AA)
        else:
            end = (centre + rng.normal(0, extent, 2)).astype(int).tolist()
            cv2.line(shapes, first, end, grey, int(rng.integers(1, 4)), cv2.LINE_AA)
    return wall * cv2.GaussianBlur(shapes, (0, 0), 0.6) / 128
