"""An action: its templates, how they follow one another, and when a path of them is an event."""

import math
from dataclasses import dataclass, replace

from posecue.arrays import Floats
from posecue.model.likeness import Likeness
from posecue.model.templates import Templates

SCENE_MAP_SIZE = (36, 48)
# Under these thresholds, for log-odds and for path scores, anyone who moves starts an event.
LOWEST_VERDICT, LOWEST_PATH = -1.0, 2.0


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
    threshold: float  # what starts an event: a path score or, if it is judged, log-odds
    slope: float  # an event's score is sigmoid(slope * the highest of those + intercept)
    intercept: float
    repeats: bool = True  # whether poses may come in any order, or only from first to last
    # [part, row, column] over one camera's view: what a part's lying there adds to a score.
    scene_map: Floats | None = None
    # In a model with a judge: this action's weights in its last layer, its bias and its trust.
    judge_weights: Floats | None = None
    # A history is filled out with its oldest moment, which makes an arm that sinks look like a
    # fall. So the judge may have to wait for a real one.
    needs_history: bool = False
    likeness: Likeness | None = None  # instead of the judge, for an action with few clips

    @property
    def is_judged(self) -> bool:
        """Whether a second stage names it, in log-odds, rather than its paths' scores."""
        return self.judge_weights is not None or self.likeness is not None

    def score(self, strength: float) -> float:
        """From 0 to 1, for a value on the scale of `threshold`."""
        return (1 + math.tanh((self.slope * strength + self.intercept) / 2)) / 2

    def starting_at(self, score: float) -> "Action":
        strength = (2 * math.atanh(2 * score - 1) - self.intercept) / self.slope
        lowest = LOWEST_VERDICT if self.is_judged else LOWEST_PATH
        return replace(self, threshold=max(strength, lowest))
