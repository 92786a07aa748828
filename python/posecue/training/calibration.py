"""Event thresholds and scores, from how the detector does on clips that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from posecue.arrays import Floats
from posecue.model import Action, Model
from posecue.training.recording import Recording

# A path gains about 1 a snippet, so the highest threshold still starts an event within a second.
_THRESHOLDS = np.arange(4, 12.25, 0.25)
LOWEST_THRESHOLD = 2.0
# A false event in one clip of a hundred is as bad as missing this many in a hundred.
_FALSE_COST = 3.0
# Other people score differently by about this much, which smooths the choice.
_SOFTNESS = 2.0
# A brief action never scores much, so its threshold stays below this share of a good clip's score.
_SHARE_OF_GOOD = 1 / 3


def calibrate(model: Model, recordings: Sequence[Recording]) -> Model:
    eager = replace(
        model, actions=tuple(replace(a, threshold=LOWEST_THRESHOLD) for a in model.actions)
    )
    peaks = np.zeros((len(recordings), len(model.actions)))
    for row, recording in zip(peaks, recordings, strict=True):
        for episode in recording.episodes(eager):
            row[episode.action] = max(row[episode.action], episode.peak)
    clips = [recording.clip for recording in recordings]
    actions = (
        _calibrated(
            action,
            own[[clip.action == action.name and bool(clip.usable.any()) for clip in clips]],
            own[[action.name in clip.absent for clip in clips]],
        )
        for action, own in zip(model.actions, peaks.T, strict=True)
    )
    return replace(model, actions=tuple(actions))


def _calibrated(action: Action, right: Floats, wrong: Floats) -> Action:
    """From each clip's best path score. A sure hit and a silent clip stand in for too few."""
    highest = (
        max(_SHARE_OF_GOOD * np.quantile(right, 0.9), _THRESHOLDS[0]) if len(right) else np.inf
    )
    right, wrong = np.append(right, 2 * _THRESHOLDS[-1]), np.append(wrong, 0)
    missed = expit((_THRESHOLDS[:, None] - right) / _SOFTNESS).mean(axis=1)
    false = expit((wrong - _THRESHOLDS[:, None]) / _SOFTNESS).mean(axis=1)
    regression = LogisticRegression(C=0.1, class_weight="balanced").fit(
        np.r_[right, wrong][:, None], np.r_[np.ones_like(right), np.zeros_like(wrong)]
    )
    return replace(
        action,
        threshold=float(min(_THRESHOLDS[np.argmin(missed + _FALSE_COST * false)], highest)),
        slope=max(float(regression.coef_[0, 0]), 0.01),
        intercept=float(regression.intercept_[0]),
    )
