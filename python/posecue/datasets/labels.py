"""What a data set says about its videos, whichever format it came in.

Times are seconds from a video's first frame. Boxes and joints are fractions of the upright frame.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from posecue.arrays import Floats
from posecue.events import Box
from posecue.video import Frame, read_file


@dataclass(frozen=True, eq=False)
class Keyframe:
    time: float
    box: Box | None = None
    joints: Floats | None = None  # [Joint, x and y], NaN where absent
    objects: Mapping[str, Box] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Performance:
    """One action by one person."""

    action: str
    span: tuple[float, float] | None = None  # None: somewhere in the video
    keyframes: tuple[Keyframe, ...] = ()  # in order of time


@dataclass(frozen=True, eq=False)
class LabelledVideo:
    """None of the data set's actions occurs in it but its performances."""

    path: Path
    performances: tuple[Performance, ...] = ()
    person: str | None = None
    # The stretch that was labelled, if not the whole file. Nothing is known of the rest.
    extent: tuple[float, float] | None = None

    def identity(self) -> tuple[object, ...]:
        """Changes when its frames may have, and so names them in a cache."""
        status = self.path.stat()
        return self.path.resolve(), self.extent, status.st_size, status.st_mtime_ns

    def frames(self) -> Iterator[Frame]:
        """Those of the extent, still timed from the file's first frame."""
        first, last = self.extent or (0.0, math.inf)
        frames = takewhile(lambda frame: frame.time <= last, read_file(self.path))
        return (frame for frame in frames if frame.time >= first)


@dataclass(frozen=True)
class ActionTraits:
    """What the data set states about an action. Training works out whatever is None."""

    repeats: bool | None = None  # like waving, and unlike sitting down
    mirror: bool | None = None  # whether its mirror image is the same action


@dataclass(frozen=True, eq=False)
class Dataset:
    videos: tuple[LabelledVideo, ...]
    actions: Mapping[str, ActionTraits]
    # Objects too small or varied to be seen. They are placed from the nearest body part.
    weak_objects: frozenset[str] = frozenset()
    # All videos show one fixed view, so where an action happens is evidence for it.
    one_camera: bool = False
