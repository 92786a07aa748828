"""Measures ordinary video, and makes first templates against it."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg

from posecue._core import SHAPE_CHANNELS
from posecue.arrays import Floats
from posecue.execution import each
from posecue.model import Background, Geometry
from posecue.model.background import CHANNELS
from posecue.model.templates import FULL_FEATURE
from posecue.training.clips import Clip, Playback

_MOST_CLIPS = 500
_RIDGE = 0.02
_BACKGROUND_SCORE = -2.0


def measure_background(clips: Sequence[Clip], geometry: Geometry, seed: int) -> Background:
    chosen = np.random.default_rng(seed).permutation(len(clips))[:_MOST_CLIPS]
    found = each(lambda clip: _cell_maps(clip, geometry), (clips[index] for index in chosen))
    maps = [cells for own in found for cells in own]
    count = sum(cells[..., 0].size for cells in maps)
    mean = sum(cells.sum(axis=(0, 1)) for cells in maps) / count / FULL_FEATURE
    covariance = np.zeros(Background.layout(geometry)["covariance"], np.float32)
    reach = geometry.root_width - 1
    for cells in maps:
        # Padding with zeros shrinks far offsets a little, and keeps the whole positive definite.
        centred = (cells / FULL_FEATURE - mean).astype(np.float32)
        padded = np.pad(centred, [(0, geometry.root_height), (reach, reach), (0, 0)])
        height, width = cells.shape[:2]
        here = centred.reshape(-1, CHANNELS).T
        for dy, dx in np.ndindex(covariance.shape[:2]):
            there = padded[dy : dy + height, dx : dx + width]
            covariance[dy, dx] += here @ there.reshape(-1, CHANNELS)
    return Background(np.asarray(mean, np.float32), covariance / count)


def _cell_maps(clip: Clip, geometry: Geometry) -> list[np.ndarray]:
    """The finest level that roots use, late in the clip's first second."""
    playback = Playback(clip, geometry)
    for index in playback:
        if index >= min(12, len(clip.times) - 1):
            level = min(geometry.levels_per_octave + 1, len(playback.snippet.levels) - 1)
            _, width, height = playback.snippet.levels[level]
            halves = playback.snippet.windows(np.array([[level, 0, 0]], np.int32), width, height)
            return [np.concatenate(halves, axis=3)[0]]
    return []


def discriminant_roots(means: Floats, background: Background) -> tuple[Floats, Floats]:
    """Linear discriminants for windows [template, y, x, channel]: filters, and biases, that score
    each window 1 and the background's mean well below the margin."""
    covariance = background.window_covariance()
    covariance[np.diag_indices_from(covariance)] += _RIDGE
    offsets = means - background.mean
    offsets[..., SHAPE_CHANNELS - 1] = 0  # the background never lies outside the frame
    flat = offsets.reshape(len(means), -1)
    filters = scipy.linalg.solve(covariance, flat.T, assume_a="pos", overwrite_a=True).T
    filters *= (1 - _BACKGROUND_SCORE) / np.maximum((filters * flat).sum(axis=1), 1e-6)[:, None]
    filters = filters.reshape(means.shape)
    return filters, _BACKGROUND_SCORE - (filters * background.mean).sum(axis=(1, 2, 3))
