"""One action by one person, while it lasts."""

from dataclasses import dataclass

from posecue.arrays import Floats
from posecue.detection.paths import Node

# An action may go unseen for this long and still be the same one.
PATIENCE_SECONDS = 1.0
# In torsos: how far an actor is looked for from where they were, and how fast that grows.
_NEAR, _SPREAD_PER_SECOND = 1.0, 2.0


@dataclass(eq=False)
class Episode:
    action: int
    start: float
    fresh: list[Node]  # the nodes that the last step added
    score: float  # at the newest node: its path's, or the judge's verdict
    peak: float
    velocity: complex  # of the neck, in pixels as x + iy
    confirmed: float  # the time when it was last found to go on

    @classmethod
    def along(cls, path: list[Node], action: int, score: float, time: float) -> "Episode":
        start = path[0][0].time
        velocity = (_neck(path[-1]) - _neck(path[0])) / max(path[-1][0].time - start, 0.5)
        return cls(action, start, path, score, score, velocity, time)

    @property
    def time(self) -> float:
        return self.fresh[-1][0].time

    @property
    def box(self) -> Floats:
        candidates, row = self.fresh[-1]
        return candidates.boxes[row]

    def stray(self, node: Node) -> float:
        """From where the actor is expected, in torsos."""
        expected = _neck(self.fresh[-1]) + self.velocity * max(node[0].time - self.time, 0)
        torso = max(step.torso[row] for step, row in (node, self.fresh[-1]))
        return abs(_neck(node) - expected) / float(torso)

    def distance(self, node: Node) -> float:
        """That as a share of how far they may be."""
        return self.stray(node) / (_NEAR + _SPREAD_PER_SECOND * (node[0].time - self.time))

    def confirm(self, score: float, time: float) -> None:
        self.score, self.peak, self.confirmed = score, max(self.peak, score), time

    def extend(self, nodes: list[Node]) -> None:
        """The nodes are later than the episode's."""
        seconds = nodes[-1][0].time - self.time
        velocity = (_neck(nodes[-1]) - _neck(self.fresh[-1])) / seconds
        self.velocity += (velocity - self.velocity) * min(1, seconds / PATIENCE_SECONDS * 2)
        self.fresh = nodes


def _neck(node: Node) -> complex:
    return complex(*node[0].matches.points[node[1], 0].tolist())
