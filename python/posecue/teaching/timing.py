"""How long the parts of a lesson last. `--help` shows these, so nothing slow is imported here."""

from typing import NamedTuple


class Seconds(NamedTuple):
    least: float
    usual: float
    most: float


COUNTDOWN = Seconds(0, 3, 60)
REPETITIONS = Seconds(2, 16, 120)
OTHER_THINGS = Seconds(0, 8, 120)
