"""Episodes from the judge's verdicts on the people whom the templates found."""

from collections.abc import Iterable, Sequence

import numpy as np

from posecue.arrays import Floats
from posecue.detection.episode import Episode
from posecue.detection.paths import Node
from posecue.detection.people import Look
from posecue.detection.pursuit import Pursuit
from posecue.detection.sight import Sight
from posecue.model import Model

# An open action goes on at log-odds this far below those that start one.
_HYSTERESIS = 3.0
# What is believed of someone before the first look at them, and the least ever believed.
_UNSEEN, _LEAST_VERDICT = -2.0, -6.0
_LOST_SECONDS = 0.45
# How long before the verdict an action is taken to have begun.
_REPEATING_LEAD_SECONDS, _ONE_OFF_LEAD_SECONDS = 0.7, 1.5
# In torsos: how far from an actor's trail a second fit may lie. Who falls is found in pieces.
_ONE_OFF_REACH, _REPEATING_REACH = 3.0, 1.5
_APART_EVIDENCE, _APART_TORSOS = 2.0, 0.8


class JudgedPursuit(Pursuit):
    def __init__(self, model: Model) -> None:
        super().__init__(model, judged=True)
        self._repeats = np.array([action.repeats for action in model.actions])
        has_likeness = np.array([action.likeness is not None for action in model.actions])
        self._leads = np.where(
            self._repeats & ~has_likeness, _REPEATING_LEAD_SECONDS, _ONE_OFF_LEAD_SECONDS
        )
        self._memory = np.where(self._repeats | has_likeness, np.array([[1], [1], [0]]) / 2, 1 / 3)
        self._earlier: dict[int, Floats] = {}
        self._owners: dict[Episode, Look] = {}

    def advance(self, sight: Sight) -> list[Episode]:
        if sight.verdicts is None:
            return []
        self._owners = {episode: self._owners[episode] for episode in self.episodes}
        beliefs = self._beliefs(sight.time, sight.looks, sight.verdicts)
        margins = beliefs - self._thresholds
        claims = []
        for index in np.flatnonzero(margins.max(axis=1) >= -_HYSTERESIS).tolist():
            look, belief, margin = sight.looks[index], beliefs[index], margins[index]
            episodes = self._episodes_of(look)
            margin[list(episodes)] += _HYSTERESIS
            # Actions compete for a person.
            if margin[action := int(margin.argmax())] >= 0:
                claims.append((look, action, float(belief[action]), episodes.get(action)))
        # Whoever has an episode keeps it, before it is offered to those nearby.
        claims.sort(key=lambda claim: (not self._owns(claim[0], claim[3]), -claim[2]))
        moved = (self._settle(sight.time, *claim) for claim in claims)
        return [episode for episode in moved if episode]

    def _beliefs(self, time: float, looks: Sequence[Look], verdicts: Floats) -> Floats:
        """The mean of each person's last two verdicts, or three for the judge's one-off actions."""
        verdicts = np.maximum(verdicts, _LEAST_VERDICT)
        is_lost = [time - look.sightings[-1].candidates.time > _LOST_SECONDS for look in looks]
        # Whoever is lost may have fallen, but what moves on from there is someone else.
        verdicts[np.outer(is_lost, self._repeats)] = _LEAST_VERDICT
        unseen = (np.full(len(self._repeats), _UNSEEN),) * 2
        recent = np.array(
            [
                (own, *self._earlier.get(look.person, unseen))
                for look, own in zip(looks, verdicts, strict=True)
            ]
        )
        self._earlier = {look.person: own[:2] for look, own in zip(looks, recent, strict=True)}
        return (recent * self._memory).sum(axis=1)

    def _owns(self, look: Look, episode: Episode | None) -> bool:
        return episode is not None and self._owners[episode].person == look.person

    def _episodes_of(self, look: Look) -> dict[int, Episode]:
        """For each action, the person's own episode or else the nearest that may be theirs."""
        own = {episode.action: episode for episode in self.episodes if self._owns(look, episode)}
        near = {
            episode: distance
            for episode in self.episodes
            if episode.action not in own
            and (distance := self._distance(look, episode)) <= 1
            and not _are_two_people(look, self._owners[episode])
        }
        return {episode.action: episode for episode in sorted(near, key=lambda e: -near[e])} | own

    def _distance(self, look: Look, episode: Episode) -> float:
        """As a share of how far its actor may be."""
        newest, trail = look.sightings[-1], self._owners[episode].sightings
        (neck, torso), largest = newest.place, max([each.place[1] for each in trail])
        off_trail = min([abs(neck - each.place[0]) for each in trail]) / max(torso, largest)
        if not self._repeats[episode.action]:
            return off_trail / _ONE_OFF_REACH
        ahead = episode.course.stray(newest.candidates.time, neck, torso)
        return min(off_trail, ahead) / _REPEATING_REACH

    def _is_explained(self, look: Look, belief: float, time: float, by: Iterable[Episode]) -> bool:
        """Whether this is a poorer fit to someone who is surely doing something else."""
        return any(
            episode.confirmed == time and episode.score > belief and not self._owns(look, episode)
            for episode in by
        )

    def _settle(
        self, time: float, look: Look, action: int, belief: float, episode: Episode | None
    ) -> Episode | None:
        if episode is None:
            # A stronger claim may have begun or moved an episode since this one was made.
            episodes = self._episodes_of(look)
            if action not in episodes:
                is_explained = self._is_explained(look, belief, time, episodes.values())
                return None if is_explained else self._begin(time, look, action, belief)
            episode = episodes[action]
        if episode.confirmed == time:
            return None  # Another fit to the same person.
        episode.confirm(belief, time)
        self._owners[episode] = look
        if path := _path(look, action, after=episode.time):
            episode.extend(path)
        return episode if path else None

    def _begin(self, time: float, look: Look, action: int, belief: float) -> Episode:
        lead = self._leads[action]
        path = _path(look, action, after=time - lead) or _path(look, action, -np.inf)[-1:]
        self.episodes.append(episode := Episode.along(path, action, belief, time))
        self._owners[episode] = look
        return episode


def _path(look: Look, action: int, after: float) -> list[Node]:
    return [(s.candidates, s.row_for(action)) for s in look.sightings if s.candidates.time > after]


def _are_two_people(one: Look, other: Look) -> bool:
    """Whether both were clearly seen at once, and apart. A shadow or a second fit seldom is."""
    others = {sighting.candidates.time: sighting for sighting in other.sightings}
    pairs = ((own, others.get(own.candidates.time)) for own in one.sightings)
    both = (
        min(a.strength, b.strength)
        for a, b in pairs
        if b and abs(a.place[0] - b.place[0]) > _APART_TORSOS * max(a.place[1], b.place[1])
    )
    return sum(both) >= _APART_EVIDENCE
