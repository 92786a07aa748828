"""Checks drafts against their videos and each other, and makes a data set of them."""

import os
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from posecue.datasets.drafts import DraftKeyframe, DraftPerformance, DraftVideo, Size
from posecue.datasets.footage import Footage, measure_all
from posecue.datasets.labels import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.datasets.names import folded, tidy, usable
from posecue.datasets.pixels import box_fractions, joint_fractions
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.schema import Settings


def checked_dataset(
    source: Path, drafts: Sequence[DraftVideo], settings: Settings, problems: Problems
) -> Dataset:
    """Raises DataError with the problems so far and those found here."""
    # What could not be read would be reported again, as missing.
    if not problems:
        _check_settings(source, drafts, settings, problems)
    actions = _actions(drafts, settings, problems)
    _check_repeats(drafts, problems)
    footage = measure_all((draft.path for draft in drafts), problems)
    videos = []
    for draft in drafts:
        if draft.path in footage:
            with problems.at(draft.place):
                videos.append(_video(draft, footage[draft.path], problems))
    problems.raise_any()
    weak_objects = frozenset(map(tidy, settings.weak_objects))
    return Dataset(tuple(videos), actions, weak_objects, settings.one_camera)


def _check_settings(
    source: Path, drafts: Sequence[DraftVideo], settings: Settings, problems: Problems
) -> None:
    performances = [own for draft in drafts for own in draft.performances]
    if not performances and not settings.actions:
        problems.add(source, "it holds no example of any action")
    for name in sorted({*map(tidy, settings.actions)} - {tidy(own.action) for own in performances}):
        problems.add(source, f"the action {name!r} has settings but no clip")
    drawn = {tidy(name) for own in performances for key in own.keyframes for name in key.objects}
    for name in sorted(settings.object_names() - drawn):
        problems.add(source, f"the object {name!r} is listed but is on no keyframe")


def _actions(
    drafts: Sequence[DraftVideo], settings: Settings, problems: Problems
) -> dict[str, ActionTraits]:
    spellings: dict[str, str] = {}
    for performance in (own for draft in drafts for own in draft.performances):
        with problems.at(performance.place):
            name = usable(performance.action)
            if (other := spellings.setdefault(folded(name), name)) != name:
                raise DataError(f"the action {name!r} is spelt {other!r} elsewhere")
    stated = {
        tidy(name): ActionTraits(own.repeats, own.mirror) for name, own in settings.actions.items()
    }
    return {name: stated.get(name, ActionTraits()) for name in sorted(spellings.values())}


def _check_repeats(drafts: Sequence[DraftVideo], problems: Problems) -> None:
    """Each listing of a video would make the other's performances examples of no action."""
    listings: dict[str, list[DraftVideo]] = {}
    for draft in drafts:
        listings.setdefault(os.path.realpath(draft.path), []).append(draft)
    for first, *others in listings.values():
        starts = {draft.extent and draft.extent[0] for draft in (first, *others)}
        if others and (None in starts or len(starts) <= len(others)):
            problems.add(others[-1].place, f"this video is also labelled at {first.place}")


def _video(draft: DraftVideo, footage: Footage, problems: Problems) -> LabelledVideo:
    size = footage.drawn_size(draft.size)
    extent = footage.times_of(draft.extent) if draft.extent else None
    if extent and extent[0] == 0 and extent[1] >= footage.times[-1]:
        extent = None
    performances = []
    for own in draft.performances:
        with problems.at(own.place):
            performances.append(_performance(own, footage, size, problems))
            _check_within(performances[-1], extent)
    return LabelledVideo(draft.path, tuple(performances), draft.person, extent)


def _performance(
    draft: DraftPerformance, footage: Footage, size: Size, problems: Problems
) -> Performance:
    span = footage.times_of(draft.span) if draft.span else None
    keyframes = []
    for own in draft.keyframes:
        with problems.at(own.place):
            keyframes.append(_keyframe(own, footage, size))
            if span and not span[0] <= (time := keyframes[-1].time) <= span[1]:
                raise DataError(f"{time:g} s is outside the span, {span[0]:g} to {span[1]:g} s")
    keyframes.sort(key=lambda keyframe: keyframe.time)
    for earlier, later in pairwise(keyframes):
        if earlier.time == later.time:
            problems.add(draft.place, f"two keyframes are at {later.time:g} s")
    return Performance(tidy(draft.action), span, tuple(keyframes))


def _keyframe(draft: DraftKeyframe, footage: Footage, size: Size) -> Keyframe:
    return Keyframe(
        footage.time_of(draft.moment),
        box_fractions(draft.box, size) if draft.box else None,
        joint_fractions(draft.points, size) if draft.points else None,
        {usable(name): box_fractions(box, size) for name, box in draft.objects.items()},
    )


def _check_within(performance: Performance, extent: tuple[float, float] | None) -> None:
    times = [*(performance.span or ()), *(keyframe.time for keyframe in performance.keyframes)]
    if extent and not all(extent[0] <= time <= extent[1] for time in times):
        raise DataError(f"it leaves the labelled stretch, {extent[0]:g} to {extent[1]:g} s")
