"""Turns sights into episodes."""

from abc import ABC, abstractmethod

import numpy as np

from posecue.detection.episode import PATIENCE_SECONDS, Episode
from posecue.detection.sight import Sight
from posecue.model import Model


class Pursuit(ABC):
    """Follows either the actions that are judged, or the others."""

    def __init__(self, model: Model, judged: bool) -> None:
        self._thresholds = np.array(
            [action.threshold if action.is_judged == judged else np.inf for action in model.actions]
        )
        self.episodes: list[Episode] = []

    def expire(self, time: float) -> list[Episode]:
        """Closes and returns the episodes that have not been seen for too long."""
        ended = [e for e in self.episodes if time - e.confirmed > PATIENCE_SECONDS]
        self.episodes = [episode for episode in self.episodes if episode not in ended]
        return ended

    @abstractmethod
    def advance(self, sight: Sight) -> list[Episode]:
        """Returns the episodes that this sight begins or extends."""
