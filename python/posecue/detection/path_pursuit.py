"""Episodes from path scores alone: a beam over candidates, then greedy pursuit of its paths."""

import numpy as np

from posecue.arrays import Floats
from posecue.detection.episode import Episode
from posecue.detection.paths import WINDOW_SECONDS, Node, beam_of, evidence, path_scores
from posecue.detection.pursuit import Pursuit
from posecue.detection.regions import same_region
from posecue.detection.sight import Sight
from posecue.model import Model

# An open action goes on at this share of the score that starts one.
_HYSTERESIS = 0.4
_SHOWING_SCORE = -0.2
# A path much weaker than an open one must lie this much further off to be someone else.
_CLEARLY_BETTER, _ECHO_REACH = 1.5, 0.6


class PathPursuit(Pursuit):
    def __init__(self, model: Model) -> None:
        super().__init__(model, judged=False)
        self._beam = beam_of(model)
        # The boxes that events have used within the window, by time and action.
        self._used: dict[tuple[float, int], list[Floats]] = {}

    def advance(self, sight: Sight) -> list[Episode]:
        if not (candidates := sight.candidates):
            return []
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
                    episode.extend([node])
                    episode.confirm(score, sight.time)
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
        episode = Episode.along(path, action, score, node[0].time)
        self.episodes.append(episode)
        return [episode]

    def _remember(self, time: float, episodes: list[Episode]) -> None:
        self._used = {
            key: boxes for key, boxes in self._used.items() if time - key[0] <= WINDOW_SECONDS
        }
        for episode in episodes:
            for step, row in episode.fresh:
                self._used.setdefault((step.time, episode.action), []).append(step.boxes[row])
