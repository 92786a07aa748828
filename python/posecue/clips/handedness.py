"""Finds the classes whose mirror image is another class, such as a swipe to the left."""

from collections.abc import Mapping

import numpy as np

from posecue.arrays import Flags, Floats, Integers
from posecue.clips.settings import FOREGROUND


def handed_classes(
    plain: Mapping[str, Floats], mirrored: Mapping[str, Floats], classes: Integers
) -> Flags:
    """Those whose mirrored clips move clearly more like another class than like their own."""
    members = np.eye(classes.max() + 1, dtype=np.float32)[classes].T
    counts = members.sum(axis=1)
    pairs = np.maximum(np.outer(counts, counts) - np.diag(counts), 1)

    def likeness(these: Mapping[str, Floats]) -> Floats:
        """Between classes: the mean over pairs of different clips."""
        total = np.zeros_like(pairs)
        for name in filter(plain.__contains__, FOREGROUND):
            with_itself = members @ np.einsum("ij,ij->i", these[name], plain[name])
            total += (members @ these[name]) @ (members @ plain[name]).T - np.diag(with_itself)
        return total / pairs

    before, after = likeness(plain), likeness(mirrored)
    contrast = np.abs(before.diagonal() - np.where(np.eye(len(counts)), np.inf, before).min(axis=1))
    gains = after > before + 0.5 * contrast[:, None]
    wins = after > after.diagonal()[:, None]
    return np.any(gains & wins, axis=1)
