"""Puts frames on Unix time, either by waiting for them or by noting when they arrive."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from posecue.video.frame import Frame

_LONGEST_LAG_SECONDS = 2.0
# More footage than this arriving within a burst would play as a jerk.
_LONGEST_SQUEEZE_SECONDS = 0.3
_BURST_SECONDS = 0.1


class UnixClock:
    """Unix time that follows the system clock when it is set forwards, but not backwards."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        wall, steady = time.time(), time.monotonic()
        self._offset = max(self._offset, wall - steady)
        return steady + self._offset


class Playback:
    """Holds each recorded frame back until it is due."""

    def __init__(self, clock: UnixClock) -> None:
        self._clock = clock
        self._offset: float | None = None

    def place(self, frame: Frame) -> Frame:
        if self._offset is None:
            self._offset = self._clock.now() - frame.time
        due = frame.time + self._offset
        time.sleep(max(0.0, due - self._clock.now()))
        return replace(frame, time=due)


def played(frames: Iterable[Frame], clock: UnixClock) -> Iterator[Frame]:
    """Recorded frames, each held back until it is due."""
    return map(Playback(clock).place, frames)


class Anchor:
    """Spaces live frames as their camera stamped them, but never later than their arrival."""

    def __init__(self, clock: UnixClock) -> None:
        self._clock = clock
        self._offset: float | None = None
        self._leaps = 0
        self._burst_began = -math.inf
        self._squeezed = 0.0

    def place(self, frame: Frame, *, by_arrival: bool = False) -> Frame:
        now = self._clock.now()
        arrival_offset = now - frame.time
        if self._offset is None or by_arrival:
            self._offset = arrival_offset
        elif arrival_offset < self._offset:
            self._squeeze(self._offset - arrival_offset, now)
            self._offset = arrival_offset
        elif arrival_offset - self._offset > _LONGEST_LAG_SECONDS:
            self._offset = arrival_offset
            self._leaps += 1
        return Frame(frame.time + self._offset, frame.picture, frame.segment + self._leaps)

    def _squeeze(self, seconds: float, now: float) -> None:
        if now - self._burst_began > _BURST_SECONDS:
            self._burst_began, self._squeezed = now, 0.0
        self._squeezed += seconds
        self._leaps += self._squeezed > _LONGEST_SQUEEZE_SECONDS
