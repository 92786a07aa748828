"""What a model holds, in a few numbers."""

from collections.abc import Sequence

import msgspec

from posecue.model import Action, Geometry


class ActionSummary(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    repeats: bool
    poses: int
    motions: int  # for each pose
    parts: list[str]
    objects: list[str]  # the parts that hang on another part
    scene_maps: list[str]  # the parts that have one
    threshold: float
    start_score: float  # the threshold as an event's score


class Summary(msgspec.Struct, frozen=True):
    geometry: Geometry
    actions: list[ActionSummary]


def summarise(geometry: Geometry, actions: Sequence[Action]) -> Summary:
    return Summary(geometry, [_summarise_action(action) for action in actions])


def mapped_parts(action: Action) -> list[int]:
    """The parts whose place in the scene counts."""
    maps = () if action.scene_map is None else action.scene_map
    return [part for part, scene_map in enumerate(maps) if scene_map.any()]


def _summarise_action(action: Action) -> ActionSummary:
    templates, names = action.templates, action.part_names
    return ActionSummary(
        name=action.name,
        repeats=action.repeats,
        poses=templates.shapes,
        motions=templates.motions,
        parts=list(names),
        objects=[name for part, name in enumerate(names) if templates.parents[:, part].max() >= 0],
        scene_maps=[names[part] for part in mapped_parts(action)],
        threshold=action.threshold,
        start_score=round(action.score(action.threshold), 2),
    )
