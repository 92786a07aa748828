"""Picks the pursuit that suits a model."""

from posecue.detection.episode import Episode
from posecue.detection.judged_pursuit import JudgedPursuit
from posecue.detection.path_pursuit import PathPursuit
from posecue.detection.pursuit import Pursuit
from posecue.detection.sight import Sight
from posecue.model import Model


def pursuit_of(model: Model) -> "Pursuit | BothPursuits":
    if all(action.is_judged for action in model.actions):
        return JudgedPursuit(model)
    return BothPursuits(model) if model.is_judged else PathPursuit(model)


class BothPursuits:
    """For a model of paths that has been taught further actions."""

    def __init__(self, model: Model) -> None:
        self._pursuits = PathPursuit(model), JudgedPursuit(model)

    @property
    def episodes(self) -> list[Episode]:
        return [episode for pursuit in self._pursuits for episode in pursuit.episodes]

    def expire(self, time: float) -> list[Episode]:
        return [episode for pursuit in self._pursuits for episode in pursuit.expire(time)]

    def advance(self, sight: Sight) -> list[Episode]:
        return [episode for pursuit in self._pursuits for episode in pursuit.advance(sight)]
