"""Decides which damaged frames break a video's history."""

import math

# A camera that is damaged this often would never be watched for long enough to see an action.
_STEADY_SECONDS = 3.0


class Damage:
    """Counts a break for damage after clean video. Damage that keeps coming is put up with."""

    def __init__(self) -> None:
        self.breaks = 0
        self._last_time = -math.inf

    def note(self, time: float) -> None:
        self.breaks += time - self._last_time > _STEADY_SECONDS
        self._last_time = time
