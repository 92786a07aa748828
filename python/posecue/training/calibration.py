"""Event thresholds and scores, from how the detector does on clips that it was not fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from posecue.arrays import Floats
from posecue.detection.episode import Episode
from posecue.model import Action, Model
from posecue.model.action import LOWEST_PATH, LOWEST_VERDICT
from posecue.training.clips import Clip
from posecue.training.recording import Recording


@dataclass(frozen=True)
class _Scale:
    """How a pursuit's scores run."""

    thresholds: Floats  # those to choose from
    eager: float  # a threshold below them, at which near misses show
    silent: float  # the score of a clip with no episode
    sure: float
    softness: float  # other people score differently by about this much, which smooths the choice
    false_cost: float  # a false event in 1 clip of 100 is as bad as missing this many in 100
    limits: Callable[[Action, Floats], tuple[float, float]]  # given the scores of the clips found


def _path_limits(action: Action, found: Floats) -> tuple[float, float]:
    """A brief action never scores much, so its threshold stays well below a good clip's score."""
    return 0, float(np.quantile(found, 0.9)) / 3


def _log_odds_limits(action: Action, found: Floats) -> tuple[float, float]:
    """A repeating action has many chances, right and wrong. A one-off action has one, so silence
    is not bought with over a fifth of those found."""
    return (1.5, np.inf) if action.repeats else (0, float(np.quantile(found, 0.2)))


# A path gains about 1 a snippet, so the highest threshold still starts an event within a second.
_PATHS = _Scale(
    np.arange(4, 12.25, 0.25), LOWEST_PATH, 0, 24, softness=2, false_cost=3, limits=_path_limits
)
_LOG_ODDS = _Scale(
    np.arange(31) / 10, LOWEST_VERDICT, -4, 5, softness=0.7, false_cost=20, limits=_log_odds_limits
)
# The few clips are often of one person, and would set a threshold that nobody else reaches.
_LIKENESS = replace(_LOG_ODDS, thresholds=np.zeros(1), limits=lambda action, found: (0, 0))


def calibrate(model: Model, recordings: Sequence[Recording]) -> Model:
    scale = _LOG_ODDS if model.judge else _LIKENESS if model.is_judged else _PATHS
    eager = replace(model, actions=tuple(replace(a, threshold=scale.eager) for a in model.actions))
    episodes = [(recording.clip, recording.episodes(eager)) for recording in recordings]
    actions = []
    for index, action in enumerate(model.actions):
        right, wrong = [], []
        for clip, found in episodes:
            own = [episode for episode in found if episode.action == index]
            if clip.action == action.name and clip.usable.any():
                right.append(max((episode.peak for episode in own), default=scale.silent))
            elif action.name in clip.absent or action.name in clip.idle:
                false = (episode.peak for episode in own if _is_false(episode, action.name, clip))
                wrong.append(max(false, default=scale.silent))
        actions.append(_calibrated(action, np.array(right), np.array(wrong), scale))
    return replace(model, actions=tuple(actions))


def _is_false(episode: Episode, action: str, clip: Clip) -> bool:
    during = (episode.start <= clip.times) & (clip.times <= episode.confirmed)
    return action in clip.absent or bool(clip.idle[action][during].all())


def _calibrated(action: Action, right: Floats, wrong: Floats, scale: _Scale) -> Action:
    """From each clip's best score. A sure hit and a silent clip stand in for too few."""
    thresholds = scale.thresholds
    found = right[right > scale.silent]
    lowest, highest = scale.limits(action, found) if len(found) else (0, np.inf)
    right, wrong = np.append(right, scale.sure), np.append(wrong, scale.silent)
    missed = expit((thresholds[:, None] - right) / scale.softness).mean(axis=1)
    false = expit((wrong - thresholds[:, None]) / scale.softness).mean(axis=1)
    best = min(thresholds[np.argmin(missed + scale.false_cost * false)], highest)
    regression = LogisticRegression(C=0.1, class_weight="balanced").fit(
        np.r_[right, wrong][:, None], np.r_[np.ones_like(right), np.zeros_like(wrong)]
    )
    return replace(
        action,
        threshold=float(max(best, lowest, thresholds[0])),
        slope=max(float(regression.coef_[0, 0]), 0.01),
        intercept=float(regression.intercept_[0]),
    )
