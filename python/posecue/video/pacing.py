"""Puts frames on Unix time, either by waiting for them or by noting when they arrive."""

import logging
import math
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache

from posecue.video.frame import Frame

_LONGEST_LAG_SECONDS = 2.0
# More footage than this arriving within a burst would play as a jerk.
_LONGEST_SQUEEZE_SECONDS = 0.3
_BURST_SECONDS = 0.1
_NOTABLE_LEAD_SECONDS = 10.0

_log = logging.getLogger(__name__)


class UnixClock:
    """Unix time that follows the system clock when it is set forwards, but not backwards."""

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def now(self) -> float:
        return self.offset() + time.monotonic()

    def offset(self) -> float:
        """From the monotonic clock. It leaps too when the machine wakes from sleep."""
        system_offset = time.time() - time.monotonic()
        self._offset = max(self._offset, system_offset)
        if (lead := self._offset - system_offset) > _NOTABLE_LEAD_SECONDS:
            _warn_of_lead(round(lead))
        return self._offset


@lru_cache  # so that it is said once, for all frames and cameras
def _warn_of_lead(seconds: int) -> None:
    _log.warning(
        "the system clock was set back; times stay %d s ahead of it until posecue is restarted",
        seconds,
    )


class Playback:
    """Holds each recorded frame back until it is due. A leap of the clock skips no waiting."""

    def __init__(self, clock: UnixClock) -> None:
        self._clock = clock
        self._origin: float | None = None  # the recording's time 0, on the monotonic clock
        self._offset = 0.0
        self._leaps = 0

    def place(self, frame: Frame) -> Frame:
        if self._origin is None:
            self._origin, self._offset = time.monotonic() - frame.time, self._clock.offset()
        due = self._origin + frame.time
        time.sleep(max(0.0, due - time.monotonic()))
        if (offset := self._clock.offset()) - self._offset > _LONGEST_LAG_SECONDS:
            self._offset = offset
            self._leaps += 1
        return Frame(due + self._offset, frame.picture, frame.segment + self._leaps)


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
