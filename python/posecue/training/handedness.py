"""Decides which actions are the same in a mirror, where the data set does not say."""

import re
from collections.abc import Mapping, Sequence
from itertools import permutations

import numpy as np

from posecue._core import SHAPE_CHANNELS
from posecue.arrays import Floats
from posecue.datasets import ActionTraits
from posecue.model import Geometry
from posecue.model.symmetry import mirror
from posecue.training.clips import Clip
from posecue.training.keyframes import root_windows

_SIDED_NAME = re.compile(r"(?<![a-z])(left|right|c?cw)(?![a-z])|clockwise", re.IGNORECASE)
_MOST_CLIPS = 12
# One action is another's mirror image if that is this much nearer to it than the action itself.
_NEARER = 0.6


def mirrored_actions(
    actions: Mapping[str, ActionTraits], clips: Mapping[str, Sequence[Clip]], geometry: Geometry
) -> set[str]:
    """All but those named for a side, and those that a mirror would turn into another action."""
    undecided = [name for name, traits in actions.items() if traits.mirror is None]
    sided = {name for name in undecided if _SIDED_NAME.search(name)}
    if undecided:
        motions = {name: _one_sided_motion(clips[name][:_MOST_CLIPS], geometry) for name in actions}
        for (name, own), (_, other) in permutations(motions.items(), 2):
            if own is not None and other is not None:
                apart = np.linalg.norm(own - other)
                if np.linalg.norm(mirror(own) - other) < _NEARER * apart:
                    sided.add(name)
    return {name for name, traits in actions.items() if traits.mirror} | (set(undecided) - sided)


def _one_sided_motion(clips: Sequence[Clip], geometry: Geometry) -> Floats | None:
    """The mean motion in the root, or None if some clips show the action the other way round."""
    chosen, cells = root_windows(clips, geometry)
    ends = np.cumsum([frames.sum() for frames in chosen.values()])[:-1]
    means = np.array([own.mean(axis=0) for own in np.split(cells[..., SHAPE_CHANNELS:], ends)])
    lopsided = (means - mirror(means)).reshape(len(means), -1)
    return means.mean(axis=0) if (lopsided @ lopsided.T > 0).all() else None
