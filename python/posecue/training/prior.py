"""What all models share: ordinary backgrounds, and the person template that gates the search."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from posecue.execution import one_blas_thread
from posecue.model import Background, Model, Templates
from posecue.model.judge import Layer
from posecue.training.background import measure_background
from posecue.training.clips import Clip, in_pieces
from posecue.training.design import design_action
from posecue.training.fingerprint import fingerprint
from posecue.training.fitting import Fit
from posecue.training.mining import MARGIN
from posecue.training.options import Options, Progress

_NAME = "person"
# With their mirror images, one vector of the widest kind.
_POSES = 8


class Prior(NamedTuple):
    person: Templates
    background: Background
    rivals: tuple[Layer, ...] = ()  # needed only by actions with a likeness

    @staticmethod
    def of(model: Model) -> "Prior":
        """For actions that will join this model, and so share its person stage and its rivals."""
        bundled = Model.bundled()
        rivals = model.rivals or (bundled.judge.layers if bundled.judge else ())
        return Prior(model.person, bundled.background, rivals)


def learn_prior(clips: Sequence[Clip], options: Options, cache: Path, progress: Progress) -> Prior:
    """From clips with joints."""
    folder, pieces = cache / f"person-{fingerprint(clips, options)}", in_pieces(clips)
    with one_blas_thread():
        background = measure_background(pieces, options.geometry, options.seed)
        person = _learn_person(pieces, background, options, folder, progress)
    shutil.rmtree(folder)
    return Prior(person, background)


def _learn_person(
    clips: Sequence[Clip],
    background: Background,
    options: Options,
    folder: Path,
    progress: Progress,
) -> Templates:
    options = replace(
        options,
        poses=_POSES,
        motions=1,
        parts="none",
        stride=2 * options.stride,
    )
    people = [
        _as_person(clip)
        for clip in clips
        if clip.alone or (clip.actor.known & ~clip.actor.is_guess).any()
    ]
    design = design_action(_NAME, [clip for clip in people if clip.keyframes.any()], options)
    fit = Fit([design], background, options, folder)
    fit.run(
        people,
        round(options.passes * len(people)),
        lambda done: progress("Learning people", done),
    )
    return fit.templates(-MARGIN, -MARGIN, loss=0)[0]


def _as_person(clip: Clip) -> Clip:
    is_empty = clip.alone and not clip.actor.known.any() and clip.action is None
    absent = frozenset([_NAME] if is_empty else [])
    return replace(clip, action=_NAME, active=clip.actor.known, absent=absent, idle={})
