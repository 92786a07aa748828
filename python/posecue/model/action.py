"""An action: its templates, how they follow one another, and when a path of them is an event."""

import math
from dataclasses import dataclass

from posecue.arrays import Floats
from posecue.model.templates import Templates

SCENE_MAP_SIZE = (36, 48)


@dataclass(frozen=True, eq=False)
class Linking:
    """The score of going from one snippet's template to the next's.

    The points are the neck and then each part's centre. Lengths are in torsos.
    """

    transitions: Floats  # [from, to]
    velocity: Floats  # a template's usual travel in a second
    tracking: Floats  # the cost of each point's squared stray from that travel, in x and y
    rescaling: float  # the cost of the squared change in the logarithm of size

    @staticmethod
    def layout(templates: int, parts: int) -> dict[str, tuple[int, ...]]:
        return {
            "transitions": (templates, templates),
            "velocity": (templates, 2),
            "tracking": (parts + 1, 2),
        }


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    part_names: tuple[str, ...]
    templates: Templates
    linking: Linking
    least_moving: float  # the share of a root's window that must move for it to be searched
    least_person: float  # the score that the person template must reach there
    threshold: float  # what starts an event: a path score or, in a model with a judge, log-odds
    slope: float  # an event's score is sigmoid(slope * the highest of those + intercept)
    intercept: float
    repeats: bool = True  # whether poses may come in any order, or only from first to last
    # [part, row, column] over one camera's view: what a part's lying there adds to a score.
    scene_map: Floats | None = None
    # In a model with a judge: this action's weights in its last layer, its bias and its trust.
    judge_weights: Floats | None = None

    def score(self, strength: float) -> float:
        """From 0 to 1, for a value on the scale of `threshold`."""
        return (1 + math.tanh((self.slope * strength + self.intercept) / 2)) / 2

    def strength(self, score: float) -> float:
        return (2 * math.atanh(2 * score - 1) - self.intercept) / self.slope
