"""Follows the fitted templates through their own clips, to learn what links them in time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.detection.matcher import Matcher
from posecue.execution import each
from posecue.training.clips import Clip, Playback
from posecue.training.design import Design
from posecue.training.placing import Placer
from posecue.training.roots import places_near

_MOST_CLIPS = 120
# For other people, and for the places next to the one that suits the person template best.
_GATE_SLACK = 0.05


@dataclass(frozen=True)
class Survey:
    """One row for each snippet of an action, in the order of time within each clip."""

    template: Integers  # counted within the action
    points: Floats
    torso: Floats
    seconds: Floats  # since the row before; NaN where that is not the snippet before
    phase: Floats  # from 0 at a clip's first row to 1 at its last


def least_person_score(people: Matcher, clips: Sequence[Clip], loss: float) -> float:
    """The score that the person template reaches near all but this share of the keyframes."""
    everyone = np.ones(people.templates.count, bool)

    def scores(clip: Clip) -> list[float]:
        playback, keyframes = Playback(clip, people.geometry), clip.keyframes
        places = (
            places_near(playback, people.geometry, frame, exact=False)
            for frame in playback
            if keyframes[frame]
        )
        tables = (people.cascade.match(playback.snippet, own, everyone) for own in places)
        return [people.read(table).score.max() for table in tables if len(table)]

    found = [score for own in each(scores, _sample(clips)) for score in own]
    return float(np.quantile(found or [0], loss)) - _GATE_SLACK


def _sample(clips: Sequence[Clip]) -> Sequence[Clip]:
    return clips[:: -(-len(clips) // _MOST_CLIPS)]


def survey_action(matcher: Matcher, design: Design, index: int) -> Survey:
    job = partial(_survey_clip, matcher, design.without_clips(), index)
    surveyed = each(job, _sample(list(design.templates)))
    rows = [row for own in surveyed for row in own]
    return Survey(*(np.array(column) for column in zip(*rows, strict=True)))


def _survey_clip(
    matcher: Matcher, design: Design, index: int, clip: Clip
) -> list[tuple[object, ...]]:
    playback = Playback(clip, matcher.geometry)
    placer = Placer(matcher, design, index, playback)
    first = int(np.argmax(matcher.template_actions == index))
    usable = clip.usable
    phases = usable.cumsum() / max(usable.sum(), 1)
    rows: list[tuple[object, ...]] = []
    last = None
    for frame in playback:
        if not usable[frame] or not (match := placer.best(frame)):
            continue
        rows.append(
            (
                match.template[0] - first,
                match.points[0, : len(design.part_names) + 1],
                match.cell_size[0] * matcher.geometry.torso,
                playback.seconds if last == frame - 1 else np.nan,
                phases[frame],
            )
        )
        last = frame
    return rows
