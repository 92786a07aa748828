"""Picks the frames that make snippets, about fifteen a second."""

# Every second frame at 24 to 30 a second, with room for uneven timestamps.
SHORTEST_STEP_SECONDS = 0.058
# Flow cannot follow anyone across a longer pause.
LONGEST_STEP_SECONDS = 0.55
# Slower cameras lose most actions. This is 5, with room for uneven timestamps.
FEWEST_FPS = 4.5


def is_due(time: float, last_time: float | None) -> bool:
    """A clock that has gone back starts afresh, so that frame is due too."""
    return last_time is None or not 0 <= time - last_time < SHORTEST_STEP_SECONDS


def follows(time: float, last_time: float | None) -> bool:
    """Whether the difference between two frames that were due can be read as motion."""
    return last_time is not None and 0 < time - last_time <= LONGEST_STEP_SECONDS
