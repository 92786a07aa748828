"""Pictures with known content, and the core's view of them."""

import numpy as np
from scipy.ndimage import gaussian_filter, shift

from posecue import _core

STEP = 1 / 15


def texture(seed, width=160, height=120, grain=2.0):
    noise = np.random.default_rng(seed).normal(size=(height, width))
    smooth = sum(gaussian_filter(noise, s, mode="wrap") * s for s in (grain, 4 * grain))
    return np.clip(128 + 45 * smooth / smooth.std(), 0, 255).astype(np.uint8)


def shifted(picture, dx, dy):
    moved = shift(picture.astype(float), (dy, dx), mode="grid-wrap")
    return np.clip(np.rint(moved), 0, 255).astype(np.uint8)


def sliding(seed, dx, dy, count=3, **size):
    picture = texture(seed, **size)
    return [shifted(picture, i * dx, i * dy) for i in range(count)]


def snippet_of(frames, target="", finest_cell=4.0, levels_per_octave=3, seconds=STEP):
    height, width = frames[0].shape
    snippet = _core.Snippet(width, height, finest_cell, levels_per_octave, target)
    for frame in frames:
        snippet.push(frame, seconds)
    return snippet


def cells(snippet, level=0):
    """A whole level's shape and motion cells, as signed numbers."""
    _, width, height = snippet.levels[level]
    halves = snippet.windows(np.int32([[level, 0, 0]]), width, height)
    return tuple(half[0].astype(int) for half in halves)
