"""Follows people, whatever they do, so that the judge knows where to look."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.detection.candidates import Candidates
from posecue.detection.paths import beam_of, path_scores
from posecue.detection.regions import same_region
from posecue.model import Model

LOOK_SECONDS = 0.18
_FIRST_LOOK_SECONDS = 0.25
# Templates lose someone who falls or stops, and the judge must still see how that ends.
_COASTING_SECONDS = 1.0
_REMEMBERED_SECONDS = 1.6
_FEWEST_SIGHTINGS = 2
# In torsos: how far a person is looked for from where they were, and how fast that grows.
_NEAR, _SPREAD_PER_SECOND = 1.0, 1.5
_LARGEST_RESCALING = math.log(2)
_SIZE_SECONDS, _VELOCITY_SECONDS = 0.25, 0.5

Anchor = tuple[float, float, float]
"""The neck and the torso's length, in working pixels."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """The candidates of one snippet that show one person."""

    candidates: Candidates
    rows: list[int]  # the best path first
    scores: list[float]  # of their paths

    def row_for(self, action: int) -> int:
        """That action's best candidate, or failing that the best of all."""
        return next((r for r in self.rows if self.candidates.action[r] == action), self.rows[0])


@dataclass(frozen=True, slots=True)
class Look:
    """A person at a moment when they are judged."""

    person: int
    anchor: Anchor
    sightings: tuple[Sighting, ...]  # the recent ones, oldest first


class _Person:
    def __init__(self, number: int, first: Sighting) -> None:
        self.number = number
        self.sightings = deque([first])
        self.time = first.candidates.time
        self.neck, self.torso = _place(first)
        self._velocity = 0j

    def distance(self, time: float, neck: complex, torso: float) -> float:
        """From where they are expected, as a share of how far they may be."""
        seconds = time - self.time
        stray = abs(neck - self.neck - self._velocity * seconds) / max(torso, self.torso)
        rescaling = abs(math.log(torso / self.torso)) / _LARGEST_RESCALING
        return math.hypot(stray / (_NEAR + _SPREAD_PER_SECOND * seconds), 0.8 * rescaling)

    def add(self, sighting: Sighting) -> None:
        time, (neck, torso) = sighting.candidates.time, _place(sighting)
        seconds = time - self.time
        velocity = (neck - self.neck) / seconds
        self._velocity += (velocity - self._velocity) * min(1, seconds / _VELOCITY_SECONDS)
        weight = max(min(seconds / _SIZE_SECONDS, 0.5), 1 / (len(self.sightings) + 1))
        self.torso *= (torso / self.torso) ** weight
        self.time, self.neck = time, neck
        self.sightings.append(sighting)
        while time - self.sightings[0].candidates.time > _REMEMBERED_SECONDS:
            self.sightings.popleft()

    def expected(self, time: float) -> Anchor:
        neck = self.neck + self._velocity * min(time - self.time, _VELOCITY_SECONDS)
        return neck.real, neck.imag, self.torso

    def look(self) -> Look:
        return Look(self.number, self.expected(self.time), tuple(self.sightings))


def _place(sighting: Sighting) -> tuple[complex, float]:
    candidates, row = sighting.candidates, sighting.rows[0]
    return complex(*candidates.matches.points[row, 0].tolist()), float(candidates.torso[row])


class Crowd:
    """Everyone in one unbroken run of snippets."""

    def __init__(self, model: Model) -> None:
        self._beam = beam_of(model)
        self._people: list[_Person] = []
        self._count = 0
        self._next_look: float | None = None

    def expected(self, time: float) -> list[Anchor]:
        return [person.expected(time) for person in self._people]

    def advance(self, time: float, candidates: Candidates | None) -> list[Look]:
        """Takes every snippet. Returns everyone when a look is due, and otherwise nobody."""
        self._people = [p for p in self._people if time - p.time <= _COASTING_SECONDS]
        if candidates:
            self._assign(time, _sightings(candidates, path_scores(self._beam, candidates)))
        if self._next_look is None:
            self._next_look = time + _FIRST_LOOK_SECONDS
        if time < self._next_look:
            return []
        self._next_look = time + LOOK_SECONDS
        return [p.look() for p in self._people if len(p.sightings) >= _FEWEST_SIGHTINGS]

    def _assign(self, time: float, sightings: list[Sighting]) -> None:
        places = list(map(_place, sightings))
        pairs = sorted(
            (distance, index, known)
            for index, place in enumerate(places)
            for known, person in enumerate(self._people)
            if (distance := person.distance(time, *place)) <= 1
        )
        unassigned = dict(enumerate(sightings))
        for _, index, known in pairs:
            if index in unassigned and self._people[known].time < time:
                self._people[known].add(unassigned.pop(index))
        for sighting in unassigned.values():
            self._count += 1
            self._people.append(_Person(self._count, sighting))


def _sightings(candidates: Candidates, scores: Floats) -> list[Sighting]:
    """Greedy pursuit: the best path explains its region, and then the best of those left."""
    rows, found = np.argsort(-scores, kind="stable"), []
    while len(rows):
        is_own = same_region(candidates.boxes[rows[:1]], candidates.boxes[rows])[0]
        is_own[0] = True
        found.append(Sighting(candidates, rows[is_own].tolist(), scores[rows[is_own]].tolist()))
        rows = rows[~is_own]
    return found
