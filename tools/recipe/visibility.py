"""Finds the rendered clips in which an action is too faint or too hidden to be named."""

import numpy as np
from scipy.ndimage import uniform_filter

from posecue.training.clips import Clip

_MOMENTS = 5
_LEAST_CHANGE, _OVER_NOISE = 7, 4  # in grey levels, and as a multiple of the usual change
_LEAST_AREA = 0.1  # in squared torsos


def shows_its_action(clip: Clip) -> bool:
    return clip.action is None or changed_area(clip) >= _LEAST_AREA


def changed_area(clip: Clip) -> float:
    """How much of the actor's box clearly changes from frame to frame during the action."""
    frames, areas = np.flatnonzero(clip.usable), []
    for frame in frames[:: max(len(frames) // _MOMENTS, 1)]:
        change = np.abs(clip.frames[frame].astype(np.float32) - clip.frames[frame - 1])
        x0, y0, x1, y1 = np.maximum(clip.actor.box[frame], 0).astype(int)
        limit = max(_LEAST_CHANGE, _OVER_NOISE * change[::7, ::7].mean())
        is_changed = uniform_filter(change[y0:y1, x0:x1], 3) > limit
        areas.append(is_changed.sum() / clip.actor.torso[frame] ** 2)
    return float(np.mean(areas or [0]))
