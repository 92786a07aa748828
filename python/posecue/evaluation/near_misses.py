"""Paths that fall short of an event, which carry a precision-recall curve on past the threshold."""

from dataclasses import replace

import numpy as np

from posecue.detection.episode import Episode
from posecue.detection.pursuits import pursuit_of
from posecue.detection.reports import Track
from posecue.detection.steps import Step
from posecue.evaluation.truth import as_fractions
from posecue.evaluation.tubes import Detection, Tube
from posecue.model import Action, Model

_PATH_SCORE_SHARE, _LOG_ODDS_DROP = 0.25, 2.0


def with_lowered_thresholds(model: Model) -> Model:
    def lowered(action: Action) -> float:
        threshold = action.threshold
        return threshold - _LOG_ODDS_DROP if action.is_judged else _PATH_SCORE_SHARE * threshold

    actions = (replace(a, threshold=lowered(a)) for a in model.actions)
    return replace(model, actions=tuple(actions))


class NearMisses:
    """Links a detector's steps a second time. Scores are negative, so below any event's."""

    def __init__(self, model: Model, lowered: Model) -> None:
        self.detections: list[Detection] = []
        self._actions, self._lowered = model.actions, lowered
        self._pursuit = pursuit_of(lowered)
        self._tracks: dict[Episode, Track] = {}

    def advance(self, step: Step) -> None:
        if step.starts_afresh:
            self.finish()
        for episode in self._pursuit.expire(step.time):
            self._end(episode)
        for episode in self._pursuit.advance(step.sight) if step.sight else ():
            track = self._tracks.setdefault(episode, Track())
            for candidates, row in episode.fresh:
                x0, y0, x1, y1 = as_fractions(candidates.boxes[row], step.size)
                track.add((candidates.time, x0, y0, x1, y1))

    def finish(self) -> None:
        for episode in list(self._tracks):
            self._end(episode)
        self._pursuit = pursuit_of(self._lowered)

    def _end(self, episode: Episode) -> None:
        action, rows = self._actions[episode.action], self._tracks.pop(episode).rows()
        if episode.peak < action.threshold:
            tube = Tube(episode.start, episode.time, np.array(rows))
            self.detections.append(Detection(action.name, episode.peak - action.threshold, tube))
