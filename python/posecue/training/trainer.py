"""Trains a model on a user's data set."""

import logging
from collections.abc import Sequence
from operator import attrgetter
from pathlib import Path

from posecue.datasets import DataError, Dataset
from posecue.execution import each, working_on
from posecue.model import Geometry, Model
from posecue.training.annotation import clips_of
from posecue.training.body import PARTS
from posecue.training.cache_folder import cache_folder
from posecue.training.clips import Clip
from posecue.training.everyday import everyday_clip
from posecue.training.holding_out import hold_out
from posecue.training.learning import Lesson, learn
from posecue.training.locating import people_finder
from posecue.training.options import Options, Progress, no_progress
from posecue.training.prior import Prior

_EVERYDAY_SHARE, _FEWEST_EVERYDAY, _MOST_EVERYDAY = 0.25, 8, 60

_log = logging.getLogger(__name__)


def train(
    dataset: Dataset,
    options: Options | None = None,
    cache: Path | None = None,
    progress: Progress = no_progress,
    base: Model | None = None,
    *,
    scheduler: str | None = None,
) -> Model:
    """A model of the data set's actions and no others. The same inputs give the same model.

    Decoded frames, and the state from which an interrupted run resumes, go into `cache`. Without
    one they go into the user's cache folder, and are deleted once the model is made.
    `base` is a model that the actions are to join, if not the bundled one.
    The workers of a Dask `scheduler` must see the videos and the cache at the same paths.
    """
    with cache_folder(dataset, cache) as folder, working_on(scheduler, folder):
        return _train(dataset, options or Options(), folder, progress, base or Model.bundled())


def _train(
    dataset: Dataset, options: Options, cache: Path, progress: Progress, base: Model
) -> Model:
    _check_geometry(options.geometry, Model.bundled().geometry)
    actions = frozenset(dataset.actions)
    people = people_finder(options.geometry, base.person)
    clips: list[Clip] = []
    videos = each(
        lambda video: clips_of(video, actions, people, cache), dataset.videos, attrgetter("path")
    )
    for done, own in enumerate(videos):
        progress("Reading videos", done / len(dataset.videos))
        clips += own
    _check_actors(clips, dataset)
    count = min(max(round(_EVERYDAY_SHARE * len(clips)), _FEWEST_EVERYDAY), _MOST_EVERYDAY)
    everyday = each(lambda index: everyday_clip(actions, options.seed, index), range(count))
    fitted, held_out = hold_out(clips, options.seed)
    performances = (p for video in dataset.videos for p in video.performances)
    lesson = Lesson(
        dataset.actions,
        [*fitted, *everyday],
        held_out,
        dataset.weak_objects,
        dataset.one_camera,
        is_bare=not (dataset.one_camera or any(p.keyframes for p in performances)),
    )
    return learn(lesson, options, Prior.of(base), cache, progress)


def _check_geometry(wanted: Geometry, bundled: Geometry) -> None:
    root = ("root_width", "root_height", "neck_row", "torso")
    if any(getattr(wanted, name) != getattr(bundled, name) for name in root):
        raise ValueError(f"{', '.join(root)} must be those of the bundled person template")


def _check_actors(clips: Sequence[Clip], dataset: Dataset) -> None:
    for clip in clips:
        if clip.action and not clip.usable.any():
            _log.warning(
                "%s: nobody is seen to move in it, so it teaches no %s", clip.name, clip.action
            )
    learnable = {clip.action for clip in clips if clip.keyframes.any()}
    problems = [
        f"{name}: no clip shows a moving person, with head and shoulders in view, "
        "at 2 or more frames a second"
        for name in dataset.actions
        if name not in learnable
    ]
    objects = {name for clip in clips for name in clip.actor.objects}
    problems += [
        f"{name}: an object cannot have a body part's name"
        for name in sorted(objects)
        if name in PARTS or name.startswith("part_")
    ]
    if problems:
        raise DataError(*problems)
