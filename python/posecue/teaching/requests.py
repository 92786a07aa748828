"""What a lesson is asked for with, and what it says as it goes."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from posecue.teaching.timing import COUNTDOWN, OTHER_THINGS, REPETITIONS


class Request(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    countdown: Annotated[float, Meta(ge=COUNTDOWN.least, le=COUNTDOWN.most)] = COUNTDOWN.usual
    seconds: Annotated[float, Meta(ge=REPETITIONS.least, le=REPETITIONS.most)] = REPETITIONS.usual
    other_seconds: Annotated[float, Meta(ge=OTHER_THINGS.least, le=OTHER_THINGS.most)] = (
        OTHER_THINGS.usual
    )
    force: bool = False  # even if it is like a known action
    again: bool = False  # from the kept clips alone


class Step(msgspec.Struct, frozen=True):
    """What the person before the camera should be told."""

    phase: Literal["waiting", "countdown", "recording", "others", "training", "done", "failed"]
    text: str
    share: float = 0.0  # of the phase that is over
