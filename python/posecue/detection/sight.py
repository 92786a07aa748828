"""What a model makes of each snippet, before any threshold is applied."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posecue import _core
from posecue.arrays import Bytes, Floats, Integers
from posecue.detection.candidates import Candidates, matcher_of, read_candidates
from posecue.detection.people import Crowd, Look
from posecue.detection.verdicts import Jury
from posecue.model import Model

# Every size of person is looked for in the whole picture about this often.
_SWEEP_SECONDS, _LONGEST_SWEEP_STEP = 0.3, 3
# The most regions, and the most places or roots in each, that go on to the next stage.
_ADMITTED, _HITS = (32, 8), (16, 64)
_PER_PLACE, _MOST_CANDIDATES = 2, 96


@dataclass(frozen=True, slots=True)
class Sight:
    time: float
    candidates: Candidates | None
    looks: Sequence[Look] = ()  # none between two looks, or without a judge
    verdicts: Floats | None = None  # [look, action]


class Observer:
    """For one unbroken run of snippets. `size` is the snippet's working size."""

    def __init__(self, model: Model, snippet: _core.Snippet, size: tuple[int, int]) -> None:
        self._model, self._snippet, self._size = model, snippet, size
        self._cascade = matcher_of(model).cascade
        self._jury: Jury | None = None
        # Actions that only paths name need the whole search, also beside judged ones.
        self._is_mixed = len({action.is_judged for action in model.actions}) > 1
        self._turn = 0

    @cached_property
    def _crowd(self) -> Crowd:
        return Crowd(self._model, self._size[1])

    def see(self, time: float, seconds: float) -> Sight:
        """Takes each snippet that is complete."""
        if not self._model.is_judged:
            table = self._cascade.search(self._snippet)
            return Sight(time, read_candidates(self._model, table, self._size, time, seconds))
        self._jury = self._jury or Jury(self._model, time)
        candidates, looks = self.follow(time, seconds)
        if not looks:
            return Sight(time, candidates)
        verdicts = self._jury.verdicts(time, looks, *self.describe(looks))
        return Sight(time, candidates, looks, verdicts)

    def follow(self, time: float, seconds: float) -> tuple[Candidates | None, list[Look]]:
        """Also for a model whose judge is yet to be trained on these looks."""
        table = (
            self._cascade.search(self._snippet) if self._is_mixed else self._sweep(time, seconds)
        )
        candidates = read_candidates(self._model, table, self._size, time, seconds)
        return candidates, self._crowd.advance(time, candidates)

    def describe(self, looks: Sequence[Look]) -> tuple[Bytes, Floats]:
        """What the judge is shown: histories and support."""
        anchors = np.array([look.anchor for look in looks], np.float32)
        return self._snippet.history(anchors), np.array([look.support for look in looks])

    def _sweep(self, time: float, seconds: float) -> Integers:
        """With a judge to name actions, the templates need only keep hold of people."""
        self._turn = (self._turn + 1) % (1 << 30)
        expected = self._crowd.expected(time)
        return self._cascade.search(
            self._snippet,
            most=_MOST_CANDIDATES,
            per_place=_PER_PLACE,
            sweep=(min(max(round(_SWEEP_SECONDS / seconds), 1), _LONGEST_SWEEP_STEP), self._turn),
            focus=np.array(expected, np.float32) if expected else None,
            admitted=_ADMITTED,
            hits=_HITS,
        )
