"""Adjusts counted transitions and tracking terms so that right paths outscore wrong ones.

It is a latent SVM for each action: the cutting planes are each clip's best path under the terms so
far, and the regulariser pulls towards the counted terms.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.optimize import minimize

from posecue.arrays import Floats
from posecue.detection.candidates import matcher_of
from posecue.detection.links import link_scorer_of
from posecue.detection.paths import Node, beam_of, evidence, path_scores
from posecue.model import Action, Linking, Model
from posecue.training.counting import FORBIDDEN
from posecue.training.recording import Recording

_ROUNDS = 2
# In path scores: right paths should end above the first, and wrong ones below the second.
_RIGHT, _WRONG = 16.0, 4.0
# How far a transition, and a tracking weight, is expected to stray from its count.
_TRANSITION_SPREAD, _TRACKING_SPREAD = 0.1, 0.5
_COST = 0.02


def learn_links(model: Model, recordings: Sequence[Recording]) -> Model:
    counted = model.actions
    planes: list[list[Floats]] = [[] for _ in counted]
    for _ in range(_ROUNDS):
        for recording in recordings:
            for index, path in _best_paths(model, recording).items():
                name = counted[index].name
                if name == recording.clip.action or name in recording.clip.absent:
                    sign = 1 if name == recording.clip.action else -1
                    planes[index].append(np.r_[sign, _features(model, index, path)])
        model = replace(model, actions=tuple(map(_solve, counted, planes)))
    return model


def _best_paths(model: Model, recording: Recording) -> dict[int, list[Node]]:
    beam, best, paths = beam_of(model), np.zeros(len(model.actions)), {}
    for candidates in (sight.candidates for sight in recording.sights if sight.candidates):
        scores = path_scores(beam, candidates)
        for row in np.argsort(-scores):
            # Tracing a path back is dear, so only a clearly better one replaces the last.
            if scores[row] > 1.1 * best[action := int(candidates.action[row])] + 1:
                best[action], paths[action] = scores[row], beam.path(row)
    return paths


def _features(model: Model, index: int, path: list[Node]) -> Floats:
    """The path's score without its learned terms, then what multiplies each of those."""
    linking, scorer = model.actions[index].linking, link_scorer_of(model)
    first = int(np.argmax(matcher_of(model).template_actions == index))
    transitions, tracking = np.zeros(linking.transitions.shape), np.zeros(linking.tracking.shape)
    fixed, rescaling = sum(evidence(step)[row] for step, row in path), 0.0
    for (before, source), (after, target) in pairwise(path):
        moves = scorer.moves([before], after)
        move = np.flatnonzero((moves.earlier == source) & (moves.later == target))[0]
        transitions[moves.from_template[move] - first, moves.to_template[move] - first] += 1
        tracking -= moves.strays[move, : len(tracking)]
        rescaling -= moves.rescaling[move]
        fixed -= moves.gap_cost[move]
    return np.r_[fixed, transitions.ravel(), tracking.ravel(), rescaling]


def _solve(action: Action, planes: list[Floats]) -> Action:
    if not planes:
        return action
    counted = action.linking
    signs, fixed, features = np.split(np.array(planes), [1, 2], axis=1)
    signs, size = signs[:, 0], counted.transitions.size
    prior = np.r_[counted.transitions.ravel(), counted.tracking.ravel(), counted.rescaling]
    is_transition = np.arange(len(prior)) < size
    spread = np.where(is_transition, _TRANSITION_SPREAD, _TRACKING_SPREAD)
    shortfall = signs * (np.where(signs > 0, _RIGHT, _WRONG) - fixed[:, 0] - features @ prior)
    directions = signs[:, None] * features * spread

    def objective(steps: Floats) -> tuple[float, Floats]:
        slack = np.maximum(shortfall - directions @ steps, 0)
        return (steps @ steps + _COST * slack @ slack) / 2, steps - _COST * slack @ directions

    # No link may add to a path's score, or a path could grow on its links alone.
    limits = [
        (None, zero) if kind else (zero, None)
        for kind, zero in zip(is_transition, -prior / spread, strict=True)
    ]
    terms = prior + spread * minimize(objective, 0 * prior, jac=True, bounds=limits).x
    learned = Linking(
        np.where(
            counted.transitions == FORBIDDEN,
            FORBIDDEN,
            terms[:size].reshape(counted.transitions.shape),
        ),
        counted.velocity,
        terms[size:-1].reshape(counted.tracking.shape),
        float(terms[-1]),
    )
    return replace(action, linking=learned)
