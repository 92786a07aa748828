"""Finds a model's action snippets in one frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.detection.course import Place
from posecue.detection.matcher import Matcher, Matches
from posecue.detection.sharing import once_a_model
from posecue.model import Geometry, Model, Templates
from posecue.model.action import SCENE_MAP_SIZE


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

    def place(self, row: int) -> Place:
        points = self.matches.points
        return complex(points.item(row, 0, 0), points.item(row, 0, 1)), self.torso.item(row)


def person_gate(
    geometry: Geometry, person: Templates, least_score: float, least_moving: float = 0.0
) -> Matcher:
    floors = np.full_like(person.score_floors, least_score)
    return Matcher(geometry, [replace(person, score_floors=floors)], least_moving=least_moving)


@once_a_model
def matcher_of(model: Model) -> Matcher:
    """Shared, so that many cameras hold one copy of the filters."""
    actions = model.actions
    return Matcher(
        model.geometry,
        [action.templates for action in actions],
        least_moving=min(action.least_moving for action in actions),
        gate=person_gate(model.geometry, model.person, min(a.least_person for a in actions)),
    )


@once_a_model
def _scene_maps_of(model: Model) -> list[Floats | None]:
    """For each action, or empty if none has one."""
    maps = [action.scene_map for action in model.actions]
    return maps if any(scene_map is not None for scene_map in maps) else []


def read_candidates(
    model: Model, table: Integers, size: tuple[int, int], time: float, seconds: float
) -> Candidates | None:
    """From the result of a search of a snippet with this working size."""
    if not len(table):
        return None
    matcher = matcher_of(model)
    matches = matcher.read(table)
    action = matcher.template_actions[matches.template]
    if maps := _scene_maps_of(model):
        matches.score[:] += scene_bonus(maps, action, matches.points[:, 1:] / size)
    return Candidates(
        time,
        seconds,
        matches,
        action,
        matcher.template_poses[matches.template],
        matches.cell_size * matcher.geometry.torso,
        matcher.boxes(matches),
    )


def scene_bonus(maps: Sequence[Floats | None], action: Integers, parts: Floats) -> Floats:
    """For each match, given its action and its parts' centres as fractions of the view."""
    rows, columns = SCENE_MAP_SIZE
    cells = np.clip(parts * (columns, rows), 0, (columns - 1, rows - 1)).astype(int)
    bonus = np.zeros(len(action))
    for index, scene_map in enumerate(maps):
        if scene_map is not None:
            x, y = cells[action == index, : len(scene_map)].transpose(2, 0, 1)
            bonus[action == index] = scene_map[np.arange(len(scene_map)), y, x].sum(axis=1)
    return bonus
