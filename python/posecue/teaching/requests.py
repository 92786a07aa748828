"""What a lesson is asked for with, and what it says as it goes."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta


class Request(msgspec.Struct, frozen=True, kw_only=True):
    name: str
    countdown: Annotated[float, Meta(ge=0, le=60)] = 3.0
    seconds: Annotated[float, Meta(ge=2, le=120)] = 16.0
    other_seconds: Annotated[float, Meta(ge=0, le=120)] = 8.0
    force: bool = False  # even if it is like a known action
    again: bool = False  # from the kept clips alone


class Step(msgspec.Struct, frozen=True):
    """What the person before the camera should be told."""

    phase: Literal["waiting", "countdown", "recording", "others", "training", "done", "failed"]
    text: str
    share: float = 0.0  # of the phase that is over
