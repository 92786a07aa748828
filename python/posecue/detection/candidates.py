"""Finds a model's action snippets in one frame."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from posecue import _core
from posecue.arrays import Floats, Integers
from posecue.detection.matcher import Matcher, Matches
from posecue.model import Geometry, Model, Templates


@dataclass(frozen=True, slots=True)
class Candidates:
    """One snippet's matches, with what linking needs to know of each."""

    time: float
    seconds: float  # since the snippet before
    matches: Matches
    action: Integers
    pose: Integers  # the shape, counted within its action
    torso: Floats  # in working pixels
    boxes: Floats


def person_gate(geometry: Geometry, person: Templates, least_score: float) -> Matcher:
    floors = np.full_like(person.score_floors, least_score)
    return Matcher(geometry, [replace(person, score_floors=floors)])


@lru_cache(maxsize=8)
def matcher_of(model: Model) -> Matcher:
    """Shared, so that many cameras hold one copy of the filters."""
    actions = model.actions
    return Matcher(
        model.geometry,
        [action.templates for action in actions],
        least_moving=min(action.least_moving for action in actions),
        gate=person_gate(model.geometry, model.person, min(a.least_person for a in actions)),
    )


def find_candidates(
    matcher: Matcher, snippet: _core.Snippet, time: float, seconds: float
) -> Candidates | None:
    if not snippet.is_complete or not len(table := matcher.cascade.search(snippet)):
        return None
    matches = matcher.read(table)
    return Candidates(
        time,
        seconds,
        matches,
        matcher.template_actions[matches.template],
        matcher.template_poses[matches.template],
        matches.cell_size * matcher.geometry.torso,
        matcher.boxes(matches),
    )
