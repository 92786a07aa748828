"""Puts frames on Unix time, either by waiting for them or by noting when they arrive."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from posecue.video.frame import Frame

_LONGEST_LAG_SECONDS = 2.0


class UnixClock:
    """Unix time that follows the system clock when it is set forwards, but not backwards."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        wall, steady = time.time(), time.monotonic()
        self._offset = max(self._offset, wall - steady)
        return steady + self._offset


def played(frames: Iterable[Frame], clock: UnixClock) -> Iterator[Frame]:
    """Recorded frames, each held back until it is due."""
    offset = None
    for frame in frames:
        if offset is None:
            offset = clock.now() - frame.time
        due = frame.time + offset
        time.sleep(max(0.0, due - clock.now()))
        yield replace(frame, time=due)


def anchored(frames: Iterable[Frame], clock: UnixClock) -> Iterator[Frame]:
    """Live frames, spaced as their camera stamped them, and never later than their arrival."""
    offset = None
    leaps = 0
    for frame in frames:
        arrival_offset = clock.now() - frame.time
        if offset is None or arrival_offset < offset:
            offset = arrival_offset
        elif arrival_offset - offset > _LONGEST_LAG_SECONDS:
            offset = arrival_offset
            leaps += 1
        yield Frame(frame.time + offset, frame.picture, frame.segment + leaps)
