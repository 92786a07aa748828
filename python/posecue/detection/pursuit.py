"""Follows people's actions through time: a beam over candidates, then greedy pursuit of paths."""

from dataclasses import dataclass, field

import numpy as np

from posecue.arrays import Floats
from posecue.detection.beam import Beam
from posecue.detection.candidates import Candidates
from posecue.detection.links import LONGEST_GAP_SECONDS, SNIPPET_SECONDS, link_scorer_of
from posecue.detection.regions import same_region
from posecue.model import Model

WINDOW_SECONDS = 1.5
_MOST_STEPS = 30
# An action may go unseen for this long and still be the same one.
PATIENCE_SECONDS = 1.0
# An open action goes on at this share of the score that starts one.
_HYSTERESIS = 0.4
# A snippet counts for an action from this score up, and no single one counts for too much.
NEUTRAL_SCORE = -0.4
_BEST_SCORE = 1.0
_SHOWING_SCORE = -0.2
# In torsos: how far an actor is looked for from where they were, and how fast that grows.
_NEAR, _SPREAD_PER_SECOND = 1.0, 2.0
# A path much weaker than an open one must lie this much further off to be someone else.
_CLEARLY_BETTER, _ECHO_REACH = 1.5, 0.6

Node = tuple[Candidates, int]


@dataclass(eq=False)
class Episode:
    """One action by one person."""

    action: int
    start: float
    fresh: list[Node]  # the nodes that the last step added
    score: float  # of the path to the newest node
    peak: float
    velocity: Floats = field(default_factory=lambda: np.zeros(2))  # of the neck, in pixels

    @property
    def time(self) -> float:
        return self.fresh[-1][0].time

    @property
    def box(self) -> Floats:
        candidates, row = self.fresh[-1]
        return candidates.boxes[row]

    def distance(self, node: Node) -> float:
        """From where the actor is expected, as a share of how far they may be."""
        seconds = node[0].time - self.time
        stray = _neck(node) - _neck(self.fresh[-1]) - self.velocity * seconds
        torso = max(step.torso[row] for step, row in (node, self.fresh[-1]))
        return float(np.hypot(*stray) / torso / (_NEAR + _SPREAD_PER_SECOND * seconds))

    def extend(self, node: Node, score: float) -> None:
        seconds = node[0].time - self.time
        velocity = (_neck(node) - _neck(self.fresh[-1])) / seconds
        self.velocity += (velocity - self.velocity) * min(1, seconds / PATIENCE_SECONDS * 2)
        self.fresh, self.score, self.peak = [node], score, max(self.peak, score)


def _neck(node: Node) -> Floats:
    return node[0].matches.points[node[1], 0]


def evidence(candidates: Candidates) -> Floats:
    """What each candidate adds to a path, whatever the frame rate."""
    above = np.minimum(candidates.matches.score, _BEST_SCORE) - NEUTRAL_SCORE
    return above * min(candidates.seconds / SNIPPET_SECONDS, 2)


def beam_of(model: Model) -> Beam[Candidates]:
    return Beam(link_scorer_of(model), window=WINDOW_SECONDS, most_steps=_MOST_STEPS)


def path_scores(beam: Beam[Candidates], candidates: Candidates) -> Floats:
    """Advances the beam. However slow the camera, a snippet may follow the one before."""
    gap = max(LONGEST_GAP_SECONDS, 1.5 * candidates.seconds)
    return beam.advance(candidates.time, candidates, evidence(candidates), gap)


class Pursuit:
    def __init__(self, model: Model) -> None:
        self._thresholds = np.array([action.threshold for action in model.actions])
        self._beam = beam_of(model)
        self.episodes: list[Episode] = []
        # The boxes that events have used within the window, by time and action.
        self._used: dict[tuple[float, int], list[Floats]] = {}

    def expire(self, time: float) -> list[Episode]:
        """Closes and returns the episodes that have not been seen for too long."""
        ended = [episode for episode in self.episodes if time - episode.time > PATIENCE_SECONDS]
        self.episodes = [episode for episode in self.episodes if episode not in ended]
        return ended

    def advance(self, candidates: Candidates) -> list[Episode]:
        """Returns the episodes that these candidates begin or continue."""
        scores = path_scores(self._beam, candidates)
        thresholds = self._thresholds[candidates.action]
        rows = np.flatnonzero(scores >= _HYSTERESIS * thresholds)
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        moved: list[Episode] = []
        while len(rows):
            row, rows = int(rows[0]), rows[1:]
            node, score = (candidates, row), float(scores[row])
            episode = self._continued_by(node)
            if self._is_outdone(node, score, episode):
                continue
            if episode:
                # A path's score lingers for a window after its action, and must not prolong it.
                if candidates.matches.score[row] >= _SHOWING_SCORE:
                    episode.extend(node, score)
                    moved.append(episode)
            elif score >= thresholds[row] and not self._is_echo(node, score):
                moved += self._begin(node, score)
            # The best path explains its region, even while it is too short to be an event.
            rows = rows[~same_region(candidates.boxes[row, None], candidates.boxes[rows])[0]]
        self._remember(candidates.time, moved)
        return moved

    def _is_outdone(self, node: Node, score: float, own: Episode | None) -> bool:
        """Whether another episode with a better path, unseen for a moment, holds this region."""
        candidates, row = node
        rivals = [
            episode.box
            for episode in self.episodes
            if episode is not own and episode.score > score and episode.time < candidates.time
        ]
        return bool(rivals and same_region(candidates.boxes[row, None], np.array(rivals)).any())

    def _is_echo(self, node: Node, score: float) -> bool:
        """Whether this is a poorer fit to someone whose action is already being followed."""
        return any(
            episode.distance(node) <= 1 + (episode.score > _CLEARLY_BETTER * score) * _ECHO_REACH
            for episode in self.episodes
            if episode.action == node[0].action[node[1]] or episode.score > _CLEARLY_BETTER * score
        )

    def _continued_by(self, node: Node) -> Episode | None:
        candidates, row = node
        distances = {
            episode: episode.distance(node)
            for episode in self.episodes
            if episode.action == candidates.action[row] and episode.time < candidates.time
        }
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] <= 1 else None

    def _begin(self, node: Node, score: float) -> list[Episode]:
        """A path that branches off an event's own must earn the threshold after the branching."""
        action, path = int(node[0].action[node[1]]), self._beam.path(node[1])
        for index, (step, row) in reversed(list(enumerate(path))):
            used = self._used.get((step.time, action))
            if used and same_region(step.boxes[row, None], np.array(used)).any():
                path = path[index + 1 :]
                score = min(score, sum(evidence(step)[row] for step, row in path))
                break
        if score < self._thresholds[action]:
            return []
        episode = Episode(action, path[0][0].time, path, score, score)
        episode.velocity += (_neck(node) - _neck(path[0])) / max(episode.time - episode.start, 0.5)
        self.episodes.append(episode)
        return [episode]

    def _remember(self, time: float, episodes: list[Episode]) -> None:
        self._used = {
            key: boxes for key, boxes in self._used.items() if time - key[0] <= WINDOW_SECONDS
        }
        for episode in episodes:
            for step, row in episode.fresh:
                self._used.setdefault((step.time, episode.action), []).append(step.boxes[row])
