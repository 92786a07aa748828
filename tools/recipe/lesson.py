"""What the bundled model learns from, and what is held out to set its thresholds."""

import zlib
from dataclasses import replace
from pathlib import Path

from posecue.datasets import ActionTraits
from posecue.execution import each
from posecue.training.actors import Actor
from posecue.training.clips import Clip
from posecue.training.learning import Lesson
from posecue.training.locating import people_finder
from posecue.training.options import Options
from posecue.training.prior import Prior

from .filmed import Row, filmed_clips, training_rows, with_actor
from .films import film_clip, film_rows
from .mocap import ACTIONS, ONE_OFF
from .rendered import RenderedClip, render_corpus
from .visibility import shows_its_action

OPTIONS = Options(
    poses_by_action={
        **{"wave": 5, "wave_both": 3, "clap": 4, "box": 5, "walk": 8, "run": 4},
        **{"sit_down": 3, "stand_up": 3, "fall": 5},
    },
    passes=0.8,
)
_RENDERED = 12_500
# Real performers are few beside the rendered ones, so their clips are visited more often.
_REAL_VISITS, _FILM_VISITS = 4, 2
_HELD_OUT_PEOPLE = {"utd4", "ido", "kth14", "kth21", "kth23"}
_HELD_OUT_SOURCES = ("clips/rooms/home", "clips/homefalls")


def is_held_out(row: Row) -> bool:
    """Two sources and five people go whole; of clips that name no one person, every fifth."""
    if row["set"] in ("rooms", "homefalls"):
        return row["video"].startswith(_HELD_OUT_SOURCES)
    if row["person"] in (None, "teamA"):
        return zlib.crc32(row["video"].encode()) % 5 == 0
    return row["person"] in _HELD_OUT_PEOPLE


def gather(data: Path, cache: Path) -> Lesson:
    corpus = render_corpus(data, cache / "rendered", _RENDERED, OPTIONS.seed)
    # Only real clips set thresholds: many rendered ones are too faint for anyone to name.
    clips, held_out = list(filter(shows_its_action, map(_as_clip, corpus))), list[Clip]()
    rows = training_rows(data)
    filmed = each(lambda row: filmed_clips(data, row, cache / "filmed", OPTIONS.geometry), rows)
    for row, own in zip(rows, filmed, strict=True):
        for clip in own:
            (held_out if is_held_out(row) else clips).extend([clip] * _REAL_VISITS)
    for clip in each(
        lambda row: film_clip(data, row, cache / "filmed", OPTIONS.geometry), film_rows(data)
    ):
        clips += [clip] * _FILM_VISITS
    traits = {
        action: ActionTraits(repeats=action not in ONE_OFF, mirror=True) for action in ACTIONS
    }
    return Lesson(traits, clips, held_out)


def with_actors(lesson: Lesson, prior: Prior) -> Lesson:
    people = people_finder(OPTIONS.geometry, prior.person)
    clips = list(dict.fromkeys([*lesson.clips, *lesson.held_out]))
    found = dict(zip(clips, each(lambda clip: with_actor(clip, people), clips), strict=True))
    return replace(
        lesson,
        clips=[found[clip] for clip in lesson.clips],
        held_out=[found[clip] for clip in lesson.held_out],
    )


def _as_clip(c: RenderedClip) -> Clip:
    actor = Actor.from_joints(c.joints)
    return Clip(c.name, c.frames, c.times, actor, c.action, c.active, c.absent, c.alone, c.idle)
