"""The action-free person template, which gates the search for every action."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from posecue.model import Background, Templates
from posecue.training.clips import Clip
from posecue.training.design import design_action
from posecue.training.fitting import Fit
from posecue.training.mining import MARGIN
from posecue.training.options import Options, Progress

_NAME = "person"
# With their mirror images, one vector of the widest kind.
_POSES = 8


def learn_person(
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
    people = [_as_person(clip) for clip in clips if clip.alone or clip.actor.known.any()]
    design = design_action(_NAME, [clip for clip in people if clip.keyframes.any()], options)
    fit = Fit([design], background, options, folder)
    fit.run(
        people,
        round(options.passes / 2 * len(people)),
        lambda done: progress("Learning people", done),
    )
    return fit.templates(-MARGIN, -MARGIN, loss=0)[0]


def _as_person(clip: Clip) -> Clip:
    is_empty = clip.alone and not clip.actor.known.any() and clip.action is None
    absent = frozenset([_NAME] if is_empty else [])
    return replace(clip, action=_NAME, active=clip.actor.known, absent=absent)
