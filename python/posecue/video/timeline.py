"""Repairs a video's timestamps."""

import math

_REORDERING_SECONDS = 0.5


class Timeline:
    """Turns timestamps into seconds that start at 0 and never run backwards.

    A clock that restarts, or leaps by more than `longest_step`, carries on one frame later in a
    new segment. A timestamp that is missing, or moves by no more than `stuck_step`, counts as one
    frame.
    """

    def __init__(
        self, frame_seconds: float, longest_step: float = math.inf, stuck_step: float = 0.0
    ) -> None:
        self.segment = 0
        self.is_regular = True  # whether every time so far is its timestamp less the first
        self.is_guessing = False  # whether the last time was counted rather than read
        self._stuck_step = stuck_step
        self._frame_seconds = frame_seconds
        self._longest_step = longest_step
        self._time: float | None = None
        self._stamp: float | None = None
        self._offset = 0.0
        self.origin: float | None = None  # the timestamp of time 0; set it to begin part-way

    def place(self, stamp: float | None) -> float:
        """The time of the next frame."""
        expected = 0.0 if self._time is None else self._time + self._frame_seconds
        if stamp is None or self._is_stuck(stamp):
            self._stamp = self._stamp if stamp is None else stamp
            self._time, self.is_regular, self.is_guessing = expected, False, True
            return expected
        self.is_guessing = False
        if self._time is None or self._stamp is None:
            self._offset = expected - stamp if self.origin is None else -self.origin
            self.origin = -self._offset
        elif not -_REORDERING_SECONDS <= stamp - self._stamp <= self._longest_step:
            self._offset = expected - stamp
            self.segment += 1
        self._stamp = stamp
        self._time = max(self._time or 0.0, stamp + self._offset)
        self.is_regular &= self._time == stamp - (self.origin or 0.0)
        return self._time

    def _is_stuck(self, stamp: float) -> bool:
        return self._stamp is not None and abs(stamp - self._stamp) <= self._stuck_step
