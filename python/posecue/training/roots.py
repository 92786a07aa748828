"""Relates roots' places to an actor's."""

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.detection.matcher import Matches
from posecue.model import Geometry
from posecue.training.clips import Playback

_SHIFT_CELLS = 1.05
_GUESS_SHIFT_CELLS = 2.3
_LEVELS_OFF = 1.0


def places_near(playback: Playback, geometry: Geometry, frame: int, *, exact: bool) -> Integers:
    """The roots that fit the actor, or with `exact` only the nearest. May be none."""
    neck, cell = playback.actor.neck[frame], playback.actor.torso[frame] / geometry.torso
    if not ((neck >= 0) & (neck < playback.size)).all():
        return np.zeros((0, 3), np.int32)
    steps = geometry.levels_per_octave
    ideal = steps * np.log2(cell / geometry.finest_cell)
    levels = np.arange(steps, len(playback.snippet.levels))
    ideal = np.clip(ideal, steps, len(playback.snippet.levels) - 1)
    levels = levels[np.abs(levels - ideal) <= _LEVELS_OFF * steps / 3]
    level, dy, dx = (axis.ravel() for axis in np.meshgrid(levels, *[range(-2, 3)] * 2))
    corner = neck / (geometry.finest_cell * np.exp2(level / steps))[:, None] - geometry.neck
    whole = np.rint(corner) + np.column_stack([dx, dy])
    shift = np.linalg.norm(whole - corner, axis=1)
    order = np.lexsort([shift, np.abs(level - ideal)])
    limit = _GUESS_SHIFT_CELLS if playback.actor.is_guess[frame] else _SHIFT_CELLS
    chosen = order[:1] if exact else order[shift[order] <= limit]
    return np.column_stack([level, whole])[chosen].astype(np.int32)


def offsets_from_actor(
    playback: Playback, frame: int, matches: Matches, geometry: Geometry
) -> tuple[Floats, Floats]:
    """How far each match's neck is from the actor's, in torsos, and its size, in octaves."""
    neck, torso = playback.actor.neck[frame], playback.actor.torso[frame]
    distance = np.linalg.norm(matches.points[:, 0] - neck, axis=1) / torso
    return distance, np.abs(np.log2(matches.cell_size * geometry.torso / torso))
