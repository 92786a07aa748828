"""Scores the step from one candidate to a later one: a pose transition, and tracking terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.detection.beam import Links
from posecue.detection.candidates import Candidates, matcher_of
from posecue.detection.sharing import once_a_model
from posecue.model import Model

SNIPPET_SECONDS = 1 / 15
LONGEST_GAP_SECONDS = 0.35

_GAP_COST_PER_SECOND = 3.0
# Nobody's neck gets further than this, in torsos, beyond its pose's usual travel.
_LONGEST_STRAY = 1.2
_LARGEST_RESCALING = np.log(1.7)


@dataclass(frozen=True, slots=True)
class Moves:
    """Pairs of candidates that may be one person doing one action."""

    later: Integers
    earlier: Integers
    action: Integers
    from_template: Integers
    to_template: Integers
    gap_cost: Floats
    strays: Floats  # [pair, point, x and y], in squared torsos for each snippet's time
    rescaling: Floats  # likewise


class LinkScorer:
    """All of a model's linking terms, numbered as its matcher numbers the templates."""

    def __init__(self, model: Model) -> None:
        matcher = matcher_of(model)
        joined = matcher.templates
        self._transitions = np.zeros((joined.count, joined.count), np.float32)
        self.velocity = np.zeros((joined.count, 2), np.float32)
        self._tracking = np.zeros((len(model.actions), joined.parts + 1, 2), np.float32)
        self._rescaling = np.array([action.linking.rescaling for action in model.actions])
        for index, action in enumerate(model.actions):
            slots = np.flatnonzero(matcher.template_actions == index).reshape(-1, joined.motions)
            own = slots[:, : action.templates.motions].ravel()
            self._transitions[np.ix_(own, own)] = action.linking.transitions
            self.velocity[own] = action.linking.velocity
            self._tracking[index, : action.templates.parts + 1] = action.linking.tracking

    def __call__(self, earlier: Sequence[Candidates], later: Candidates) -> Links:
        moves = self.moves(earlier, later)
        tracking = (moves.strays * self._tracking.take(moves.action, axis=0)).sum(axis=(1, 2))
        tracking += moves.rescaling * self._rescaling[moves.action]
        transitions = self._transitions[moves.from_template, moves.to_template]
        return moves.later, moves.earlier, transitions - tracking - moves.gap_cost

    def moves(self, earlier: Sequence[Candidates], later: Candidates) -> Moves:
        template = np.concatenate([step.matches.template for step in earlier])
        points = np.concatenate([step.matches.points for step in earlier])
        torso = np.concatenate([step.torso for step in earlier])
        action = np.concatenate([step.action for step in earlier])
        ages = np.array([later.time - step.time for step in earlier])
        seconds = ages.repeat([len(step.torso) for step in earlier])
        points += (self.velocity.take(template, axis=0) * (seconds * torso)[:, None])[:, None]

        off = np.abs(later.matches.points[:, None, 0] - points[:, 0])
        rescaling = np.log(later.torso[:, None] / torso)
        is_near = np.maximum(off[..., 0], off[..., 1]) < _LONGEST_STRAY * torso
        is_near &= later.action[:, None] == action
        is_near &= np.abs(rescaling) < _LARGEST_RESCALING
        to, source = is_near.nonzero()
        seconds = seconds[source]
        steps = np.maximum(seconds / SNIPPET_SECONDS, 1)
        strays = later.matches.points.take(to, axis=0) - points.take(source, axis=0)
        strays *= strays / (steps * torso[source] ** 2)[:, None, None]
        return Moves(
            to,
            source,
            action[source],
            template[source],
            later.matches.template[to],
            _GAP_COST_PER_SECOND * (seconds - later.seconds),
            strays,
            rescaling[is_near] ** 2 / steps,
        )


@once_a_model
def link_scorer_of(model: Model) -> LinkScorer:
    return LinkScorer(model)
