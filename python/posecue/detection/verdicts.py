"""Asks a model's second stages what each person does."""

from collections.abc import Sequence

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.detection.people import Look
from posecue.model import Model
from posecue.model.judge import log_odds
from posecue.model.likeness import traces_of

RIVAL_SECONDS = 1.2
_NEVER = -1e3
_HISTORY_SECONDS = 1.2


class Jury:
    """For one unbroken run of snippets."""

    def __init__(self, model: Model, start: float) -> None:
        self._model, self._start = model, start
        self._judged = [n for n, a in enumerate(model.actions) if a.judge_weights is not None]
        self._waiting = [n for n, a in enumerate(model.actions) if a.needs_history]
        self._likenesses = {n: a.likeness for n, a in enumerate(model.actions) if a.likeness}
        self._earlier_rivals: dict[int, list[tuple[float, Floats]]] = {}

    def verdicts(
        self, time: float, looks: Sequence[Look], histories: Bytes, support: Floats
    ) -> Floats:
        """Log-odds as [look, action]. Actions that only paths can name have none."""
        verdicts = np.full(support.shape, _NEVER, np.float32)
        if judge := self._model.judge:
            verdicts[:, self._judged] = judge.verdicts(histories, support[:, self._judged])
        if time - self._start < _HISTORY_SECONDS:
            verdicts[:, self._waiting] = _NEVER
        if self._likenesses:
            traces, rivals = traces_of(histories), self._rivals(time, looks, histories)
            for index, likeness in self._likenesses.items():
                verdicts[:, index] = likeness.verdicts(traces, rivals)
        return verdicts

    def _rivals(self, time: float, looks: Sequence[Look], histories: Bytes) -> Floats:
        present = log_odds(self._model.rivals, histories)
        self._earlier_rivals = {
            look.person: [(time, own), *self._recent(look.person, time)]
            for look, own in zip(looks, present, strict=True)
        }
        recent = (self._earlier_rivals[look.person] for look in looks)
        return np.array([np.max([odds for _, odds in own], axis=0) for own in recent])

    def _recent(self, person: int, time: float) -> list[tuple[float, Floats]]:
        return [
            row for row in self._earlier_rivals.get(person, ()) if time - row[0] < RIVAL_SECONDS
        ]
