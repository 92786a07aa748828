"""One action by one person, while it lasts."""

from dataclasses import dataclass

from posecue.arrays import Floats
from posecue.detection.course import VELOCITY_SECONDS, Course
from posecue.detection.paths import Node

# An action may go unseen for this long and still be the same one.
PATIENCE_SECONDS = 1.0
# In torsos: how fast the region grows in which an unseen actor is looked for.
_SPREAD_PER_SECOND = 2.0


@dataclass(eq=False)
class Episode:
    action: int
    start: float
    fresh: list[Node]  # the nodes that the last step added
    score: float  # at the newest node: its path's, or the judge's verdict
    peak: float
    course: Course
    confirmed: float  # the time when it was last found to go on

    @classmethod
    def along(cls, path: list[Node], action: int, score: float, time: float) -> "Episode":
        (first, first_row), (last, last_row) = path[0], path[-1]
        neck, torso = last.place(last_row)
        seconds = max(last.time - first.time, VELOCITY_SECONDS)
        course = Course(last.time, neck, torso, (neck - first.place(first_row)[0]) / seconds)
        return cls(action, first.time, path, score, score, course, time)

    @property
    def time(self) -> float:
        return self.course.time

    @property
    def box(self) -> Floats:
        candidates, row = self.fresh[-1]
        return candidates.boxes[row]

    def distance(self, node: Node) -> float:
        """From where the actor is expected, as a share of how far they may be."""
        candidates, row = node
        stray = self.course.stray(candidates.time, *candidates.place(row))
        return stray / self.course.reach(candidates.time, _SPREAD_PER_SECOND)

    def confirm(self, score: float, time: float) -> None:
        self.score, self.peak, self.confirmed = score, max(self.peak, score), time

    def extend(self, nodes: list[Node]) -> None:
        """The nodes are later than the episode's."""
        candidates, row = nodes[-1]
        self.course.move(candidates.time, *candidates.place(row))
        self.fresh = nodes
