"""When someone sits down, stands up or falls, judged from joints in torsos with y up."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint
from posecue.synthetic.geometry import unit
from posecue.synthetic.motion import ANKLES, HIPS, KNEES, SHOULDERS
from posecue.training.actors import runs

from .signals import RATE, bridged, norm, windows


def sitting_down(joints: Floats) -> Flags:
    """Hips that sink towards the knees' height. Walking towards a camera only moves both."""
    neck, hips, knees, ankles = (_track(joints, pair) for pair in (SHOULDERS, HIPS, KNEES, ANKLES))
    size = gaussian_filter1d(norm(neck - hips) + norm(knees - ankles), RATE / 2, mode="nearest")
    over_knees = (hips - knees)[:, 1] / np.maximum(size / 1.8, 0.2)
    sinking = -_rate(hips[:, 1] + neck[:, 1]) / 2
    active = np.zeros(len(joints), bool)
    for stretch in runs(bridged(sinking > 0.15, 0.2)):
        first, last = stretch.start, min(stretch.stop + RATE // 4, len(joints) - 1)
        folded = over_knees[first : last + 1].max() - over_knees[last]
        if folded > 0.2 and over_knees[last] < 0.55 and hips[first, 1] - hips[last, 1] > 0.22:
            fast = np.flatnonzero(sinking[stretch] > 0.2 * sinking[stretch].max()) + first
            # The trunk straightens after the hips have landed.
            active[max(fast[0] - RATE // 15, 0) : fast[-1] + RATE // 3] = True
    return active


def standing_up(joints: Floats) -> Flags:
    return sitting_down(joints[::-1])[::-1]


def falling(joints: Floats) -> Flags:
    """The one quickest descent. A fall away from a high camera shows as a trunk that tips."""
    neck, hips = _track(joints, SHOULDERS), _track(joints, HIPS)
    tipping = -_rate(unit(neck - hips)[:, 1])
    descent = np.maximum(-_rate(neck[:, 1]), 0) + 0.5 * np.maximum(tipping, 0)
    active = np.zeros(len(joints), bool)
    peak = int(windows(descent, 0.3).mean(axis=-1).argmax())
    for stretch in runs(bridged(descent > max(0.12 * descent.max(), 0.3), 0.25)):
        deep = descent[stretch].sum() / RATE > 0.7 and descent[stretch].max() > 1.3
        if deep and stretch.start <= peak < stretch.stop:
            # Balance is lost before anything drops.
            active[max(stretch.start - RATE // 6, peak - RATE, 0) : stretch.stop] = True
            active[peak + RATE :] = False
    return active


def _track(joints: Floats, pair: list[Joint]) -> Floats:
    middle = median_filter(joints[:, pair].mean(axis=1), (5, 1), mode="nearest")
    return gaussian_filter1d(middle, 2, axis=0, mode="nearest")


def _rate(values: Floats) -> Floats:
    return np.gradient(values) * RATE
