"""Follows people, whatever they do, so that the judge knows where to look."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.detection.candidates import Candidates
from posecue.detection.course import VELOCITY_SECONDS, Course, Place
from posecue.detection.links import link_scorer_of
from posecue.detection.paths import beam_of, evidence, path_scores
from posecue.detection.regions import same_region
from posecue.model import Model

LOOK_SECONDS = 0.18
_FIRST_LOOK_SECONDS = 0.25
# Templates lose someone who falls or stops, and the judge must still see how that ends.
_COASTING_SECONDS, _LEAVING_SECONDS = 1.0, 0.1
_REMEMBERED_SECONDS = 1.6
_FEWEST_SIGHTINGS = 2
# In torsos: how fast the region grows in which an unseen person is looked for.
_SPREAD_PER_SECOND = 1.5
_LARGEST_EXPLAINED = 1.7
_LARGEST_RESCALING = math.log(2)
_SIZE_SECONDS, _SUPPORT_SECONDS = 0.25, 1.0
# A path counts for something from this far below zero.
_WEAKEST_PATH = 0.5

Anchor = tuple[float, float, float]
"""The neck and the torso's length, in working pixels."""


@dataclass(frozen=True, slots=True)
class Sighting:
    """The candidates of one snippet that show one person."""

    candidates: Candidates
    rows: list[int]  # the best path first
    support: Floats  # for each action, from 0 for no path to about 3 for a perfect one
    place: Place
    strength: float  # what the best candidate adds to its path

    def row_for(self, action: int) -> int:
        """That action's best candidate, or failing that the best of all."""
        actions = self.candidates.action
        return next((row for row in self.rows if actions[row] == action), self.rows[0])


@dataclass(frozen=True, slots=True)
class Look:
    """A person at a moment when they are judged."""

    person: int
    anchor: Anchor
    support: Floats  # the best of late, fading
    sightings: tuple[Sighting, ...]  # the recent ones, oldest first


class _Person(Course):
    def __init__(self, number: int, first: Sighting, travel: complex) -> None:
        """`travel` is that of the pose in which they were found, in torsos a second."""
        neck, torso = first.place
        super().__init__(first.candidates.time, neck, torso, travel * torso)
        self.number = number
        self.sightings = deque([first])
        self._support = first.support

    def distance(self, time: float, neck: complex, torso: float) -> float:
        """From where they are expected, as a share of how far they may be."""
        stray = self.stray(time, neck, torso) / self.reach(time, _SPREAD_PER_SECOND)
        if stray > 1:
            return stray
        return math.hypot(stray, 0.8 * math.log(torso / self.torso) / _LARGEST_RESCALING)

    def add(self, sighting: Sighting) -> None:
        time, (neck, torso) = sighting.candidates.time, sighting.place
        least_weight = 1 / (len(self.sightings) + 1)
        size_weight = max(min((time - self.time) / _SIZE_SECONDS, 0.5), least_weight)
        self._support = np.maximum(self._support_at(time), sighting.support)
        self.move(time, neck, self.torso * (torso / self.torso) ** size_weight, least_weight)
        self.sightings.append(sighting)
        while time - self.sightings[0].candidates.time > _REMEMBERED_SECONDS:
            self.sightings.popleft()

    def expected(self, time: float) -> Anchor:
        neck = self.neck + self.velocity * min(time - self.time, VELOCITY_SECONDS)
        return neck.real, neck.imag, self.torso

    def look(self, time: float) -> Look:
        anchor = self.expected(self.time)
        return Look(self.number, anchor, self._support_at(time), tuple(self.sightings))

    def _support_at(self, time: float) -> Floats:
        return self._support * math.exp((self.time - time) / _SUPPORT_SECONDS)


class Crowd:
    """Everyone in one unbroken run of snippets."""

    def __init__(self, model: Model, height: int) -> None:
        self._height = height
        self._beam = beam_of(model)
        self._travel = link_scorer_of(model).velocity
        self._actions = len(model.actions)
        self._people: list[_Person] = []
        self._count = 0
        self._next_look: float | None = None

    def expected(self, time: float) -> list[Anchor]:
        return [person.expected(time) for person in self._people]

    def advance(self, time: float, candidates: Candidates | None) -> list[Look]:
        """Takes every snippet. Returns everyone when a look is due, and otherwise nobody."""
        self._people = [p for p in self._people if time - p.time <= _COASTING_SECONDS]
        if candidates:
            scores = path_scores(self._beam, candidates)
            self._assign(time, _sightings(candidates, scores, self._actions))
        if self._next_look is None:
            self._next_look = time + _FIRST_LOOK_SECONDS
        if time < self._next_look:
            return []
        self._next_look = time + LOOK_SECONDS
        return [person.look(time) for person in self._people if self._is_present(person, time)]

    def _is_present(self, person: _Person, time: float) -> bool:
        """Walking out under a high camera looks like sinking, and then nobody is left to judge."""
        has_left = (
            time - person.time > _LEAVING_SECONDS and person.neck.imag + person.torso > self._height
        )
        return len(person.sightings) >= _FEWEST_SIGHTINGS and not has_left

    def _assign(self, time: float, sightings: list[Sighting]) -> None:
        places = [sighting.place for sighting in sightings]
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
            travel = self._travel[sighting.candidates.matches.template[sighting.rows[0]]]
            self._people.append(_Person(self._count, sighting, complex(*travel.tolist())))


def _sightings(candidates: Candidates, scores: Floats, actions: int) -> list[Sighting]:
    """Greedy pursuit: the best path explains its region, and then the best of those left."""
    # A small fit to an arm or to clutter must not hide the person around it.
    is_within = candidates.torso < _LARGEST_EXPLAINED * candidates.torso[:, None]
    is_shared = (same_region(candidates.boxes, candidates.boxes) & is_within).tolist()
    regions: dict[int, list[int]] = {}
    leaders = [0] * len(scores)
    for row in (-scores).argsort(kind="stable").tolist():
        leaders[row] = next((leader for leader in regions if is_shared[leader][row]), row)
        regions.setdefault(leaders[row], []).append(row)
    support = np.zeros((len(scores), actions), np.float32)
    strength = np.log1p(np.maximum(scores + _WEAKEST_PATH, 0), dtype=np.float32)
    np.maximum.at(support, (np.array(leaders), candidates.action), strength)
    gains = evidence(candidates)
    return [
        Sighting(candidates, rows, support[row], candidates.place(row), max(gains.item(row), 0))
        for row, rows in regions.items()
    ]
