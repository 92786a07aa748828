"""Joins an export's shapes into performances."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from posecue.datasets.drafts import DraftKeyframe, DraftPerformance, DraftVideo, FrameNumber
from posecue.datasets.problems import DataError
from posecue.datasets.roles import Roles
from posecue.datasets.sightings import ExportedVideo, Sighting, by_frame
from posecue.events import Box

_MOST_SHAPES_A_FRAME = 200  # they are compared in pairs
_REACH = 0.5  # in an actor's heights, from their box


@dataclass(frozen=True)
class _Step:
    order: int  # among the frames of its track
    shape: Sighting
    keyframe: DraftKeyframe


def with_performances(exported: ExportedVideo, roles: Roles) -> DraftVideo:
    steps: dict[tuple[str | None, str], list[_Step]] = {}
    orders: dict[str | None, dict[int, int]] = {}
    for shapes in by_frame(exported.sightings):
        for shape in shapes:
            frames = orders.setdefault(shape.track, {})
            frames.setdefault(shape.frame, len(frames))
        for actor, keyframe in _keyframes(shapes, roles):
            step = _Step(orders[actor.track][actor.frame], actor, keyframe)
            for action in roles.actions_of(actor):
                steps.setdefault((actor.track, action), []).append(step)
    performances = [own for (_, name), run in steps.items() for own in _performances(name, run)]
    return replace(exported.video, performances=performances)


def _performances(action: str, steps: Sequence[_Step]) -> Iterator[DraftPerformance]:
    """One for each unbroken run. Frames that stand alone tell no span, and make one more."""
    place = steps[0].shape.place
    runs = [[steps[0].keyframe]]
    for last, step in pairwise(steps):
        if step.order == last.order:
            raise DataError(
                f"two shapes on frame {step.shape.frame} show {action!r}; give each person a track"
            )
        if step.order > last.order + 1 or step.shape.run != last.shape.run:
            runs.append([])
        runs[-1].append(step.keyframe)
    for run in runs:
        if len(run) > 1:
            yield DraftPerformance(place, action, (run[0].moment, run[-1].moment), run)
    if lone := [run[0] for run in runs if len(run) == 1]:
        yield DraftPerformance(place, action, None, lone)


def _keyframes(
    shapes: Sequence[Sighting], roles: Roles
) -> Iterator[tuple[Sighting, DraftKeyframe]]:
    """The actors among the shapes of one frame."""
    if len(shapes) > _MOST_SHAPES_A_FRAME:
        raise DataError(f"frame {shapes[0].frame} has over {_MOST_SHAPES_A_FRAME} shapes")
    people = [own for own in shapes if own.label not in roles.objects]
    users = {own: _user(own, people) for own in shapes if own.label in roles.objects}
    idle = [own for own in people if not roles.actions_of(own)]
    for actor in filter(roles.actions_of, people):
        whole = [actor, *(own for own in idle if _grouped(own, actor))]
        used = [own for own, user in users.items() if user in whole or _grouped(own, actor)]
        yield actor, _keyframe(whole, used)


def _keyframe(whole: Sequence[Sighting], objects: Sequence[Sighting]) -> DraftKeyframe:
    """`whole` is an actor, then any other box or skeleton of the same person."""
    actor = whole[0]
    nearest_last = sorted(objects, key=lambda own: _distance(own, actor), reverse=True)
    return DraftKeyframe(
        f"{actor.place}, frame {actor.frame}",
        FrameNumber(actor.frame),
        next((own.box for own in whole if own.box), None),
        next((own.points for own in whole if own.points), {}),
        {own.label: own.bounds() for own in nearest_last},
    )


def _grouped(one: Sighting, other: Sighting) -> bool:
    return one.group is not None and one.group == other.group


def _user(thing: Sighting, people: Sequence[Sighting]) -> Sighting | None:
    """The nearest person in reach of an object that is in no group."""
    near = [own for own in people if not thing.group and _in_reach(thing.bounds(), own.bounds())]
    return min(near, key=lambda own: _distance(thing, own), default=None)


def _in_reach(thing: Box, body: Box) -> bool:
    gap = max(thing[0] - body[2], body[0] - thing[2], thing[1] - body[3], body[1] - thing[3])
    return gap <= _REACH * (body[3] - body[1])


def _distance(one: Sighting, other: Sighting) -> float:
    a, b = one.bounds(), other.bounds()
    return math.hypot(a[0] + a[2] - b[0] - b[2], a[1] + a[3] - b[1] - b[3]) / 2
