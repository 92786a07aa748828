"""Labels as every format gives them: in pixels, and not yet checked against their videos.

A `place` tells the user where in which file something was written.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from posecue.events import Box

Point = tuple[float, float]
Size = tuple[int, int]


@dataclass(frozen=True)
class FrameNumber:
    number: int  # from 0


Moment = FrameNumber | float  # seconds
Stretch = tuple[Moment, Moment]  # both ends included


@dataclass(frozen=True)
class DraftKeyframe:
    place: str
    moment: Moment
    box: Box | None = None
    points: Mapping[str, Point | None] = field(default_factory=dict)  # None: absent
    objects: Mapping[str, Box] = field(default_factory=dict)


@dataclass(frozen=True)
class DraftPerformance:
    place: str
    action: str
    span: Stretch | None = None
    keyframes: Sequence[DraftKeyframe] = ()


@dataclass(frozen=True)
class DraftVideo:
    place: str
    path: Path
    performances: Sequence[DraftPerformance] = ()
    person: str | None = None
    size: Size | None = None  # of the picture that was drawn on, if stated
    extent: Stretch | None = None
