"""Runs the real detector over a clip, and turns its answers and mistakes into cutting planes."""

from collections.abc import Sequence

import numpy as np

from posecue.arrays import Flags, Floats, Integers
from posecue.detection.candidates import scene_bonus
from posecue.detection.matcher import Matcher, Matches
from posecue.training.cache import BACKGROUND, Planes
from posecue.training.clips import Clip, Playback
from posecue.training.options import Options
from posecue.training.placing import Placer
from posecue.training.roots import offsets_from_actor
from posecue.training.rows import RowLayout

MARGIN = 1.0
_RIVAL_LOSS = 1.5
_MOST_ROOTS = 300
_MOST_RIVALS, _MOST_MISTAKES, _MOST_HIDDEN = 2, 2, 6
# In torsos and octaves: within the first a match is on the actor, beyond the second clearly off.
_ON_ACTOR, _OFF_ACTOR = (0.7, 0.6), (1.1, 0.85)


class Miner:
    """`admission` is, for each action, the score from which an unlabelled frame joins in.

    `people` is the person gate, whether or not the matcher searches behind it.
    """

    def __init__(
        self,
        layout: RowLayout,
        matcher: Matcher,
        options: Options,
        scene_maps: Sequence[Floats | None],
        admission: Floats,
        people: Matcher | None,
    ) -> None:
        self._layout, self._matcher, self._options = layout, matcher, options
        self._scene_maps, self._admission = scene_maps, admission
        self._people = people
        self._names = [design.name for design in layout.designs]

    def as_designed(self, clip: Clip, rng: np.random.Generator, templates: Integers) -> Planes:
        """Only the keyframes, with the templates that clustering gave them."""
        playback, draft = self._begin(clip, rng)
        placer = self._placer(playback)
        chosen = self._sample(clip.keyframes, rng)
        for frame in playback:
            if placer and chosen[frame] and (truth := placer.as_designed(frame, templates[frame])):
                draft.add_positive(truth, 0)
        return draft.finish()

    def visit(self, clip: Clip, rng: np.random.Generator) -> tuple[Planes, list[float]]:
        """The planes, and the scores of the unlabelled frames that were tried."""
        playback, draft = self._begin(clip, rng)
        placer = self._placer(playback)
        keyframes, usable = clip.keyframes, clip.usable
        chosen = self._sample(keyframes, rng)
        chosen |= ~keyframes & self._sample(np.ones_like(keyframes), rng)
        unlabelled = []
        for frame in filter(chosen.__getitem__, playback):
            truth = placer.best(frame) if placer and usable[frame] else None
            if truth and not keyframes[frame]:
                unlabelled.append(float(truth.score[0]))
                if (
                    truth.score[0]
                    < self._admission[self._matcher.template_actions[truth.template[0]]]
                ):
                    truth = None
            self._add_snippet(draft, playback, frame, truth, rng)
        return draft.finish(), unlabelled

    def _begin(self, clip: Clip, rng: np.random.Generator) -> tuple[Playback, "_Draft"]:
        playback = Playback(clip, self._matcher.geometry, rng)
        return playback, _Draft(self._layout, playback, self._options.cost)

    def _placer(self, playback: Playback) -> Placer | None:
        if playback.clip.action not in self._names:
            return None
        index = self._names.index(playback.clip.action)
        return Placer(self._matcher, self._layout.designs[index], index, playback)

    def _sample(self, frames: Flags, rng: np.random.Generator) -> Flags:
        """At most one frame in `stride` of the clip's, so sparse keyframes are all taken."""
        stride = max(1, round(self._options.stride * frames.mean()))
        return frames & ((frames.cumsum() + rng.integers(stride)) % stride == 0)

    def _add_snippet(
        self,
        draft: "_Draft",
        playback: Playback,
        frame: int,
        truth: Matches | None,
        rng: np.random.Generator,
    ) -> None:
        table = self._matcher.cascade.search(playback.snippet, most_roots=_MOST_ROOTS, most=48)
        found = self._matcher.read(table)
        is_wrong, on_actor = self._judge(playback, frame, found)
        bonus = self._bonus(playback, found)
        if truth:
            draft.add_positive(truth, float(self._bonus(playback, truth)[0]))
            is_close = found.score + bonus + _RIVAL_LOSS > truth.score[0]
            rivals = np.flatnonzero(is_wrong & on_actor & is_close)[:_MOST_RIVALS]
            draft.add_rivals(found.take(rivals), _RIVAL_LOSS + bonus[rivals])
            is_wrong &= ~on_actor
        mistakes = np.flatnonzero(is_wrong & (found.score + bonus > -MARGIN))[:_MOST_MISTAKES]
        if len(mistakes):
            draft.add_negative(found.take(mistakes), MARGIN + bonus[mistakes])
            hidden = self._hidden_by(playback, frame, found.take(mistakes), rng)
            draft.add_rivals(hidden, MARGIN + self._bonus(playback, hidden))

    def _hidden_by(
        self, playback: Playback, frame: int, mistakes: Matches, rng: np.random.Generator
    ) -> Matches:
        """Other templates that are badly wrong where the worst mistake is.

        A template that has met no negative fires everywhere. A search shows only the few that
        err most, so without this each round would mend only those.
        """
        if mistakes.score[0] <= 0:
            return mistakes.take(np.zeros(0, int))
        others = np.ones(self._matcher.templates.count, bool)
        others[mistakes.template] = False
        table = self._matcher.cascade.match(playback.snippet, mistakes.place[:1], others)
        found = self._matcher.read(table)
        is_wrong, _ = self._judge(playback, frame, found)
        rows = np.flatnonzero(is_wrong & (found.score > 0))
        return found.take(rng.permutation(rows)[:_MOST_HIDDEN])

    def _bonus(self, playback: Playback, matches: Matches) -> Floats:
        actions = self._matcher.template_actions[matches.template]
        return scene_bonus(self._scene_maps, actions, playback.fractions(matches.points[:, 1:]))

    def _judge(self, playback: Playback, frame: int, found: Matches) -> tuple[Flags, Flags]:
        """Which matches are wrong, and which lie on the actor."""
        clip = playback.clip
        is_absent = [
            name in clip.absent or (name in clip.idle and clip.idle[name][frame])
            for name in self._names
        ]
        is_wrong = np.array(is_absent, bool)[self._matcher.template_actions[found.template]]
        distance, rescaling = offsets_from_actor(playback, frame, found, self._matcher.geometry)
        if clip.alone and not clip.actor.is_guess[frame]:
            is_wrong |= (distance > _OFF_ACTOR[0]) | (rescaling > _OFF_ACTOR[1])
        on_actor = (distance < _ON_ACTOR[0]) & (rescaling < _ON_ACTOR[1])
        if self._people and not clip.alone:
            # The labels say nothing of what others do, but where nobody is, nobody acts.
            is_wrong |= ~on_actor & ~_is_admitted(self._people, playback, found)
        return is_wrong, on_actor


def _is_admitted(gate: Matcher, playback: Playback, found: Matches) -> Flags:
    everyone = np.ones(gate.templates.count, bool)
    scores = gate.read(gate.cascade.match(playback.snippet, found.place, everyone)).score
    passes = scores.reshape(-1, len(everyone)) >= gate.templates.score_floors[..., 0].ravel()
    return passes.sum(axis=1) > 0


class _Draft:
    """One clip's planes, while they are being gathered."""

    def __init__(self, layout: RowLayout, playback: Playback, cost: float) -> None:
        self._layout, self._snippet, self._cost = layout, playback.snippet, cost
        self._outputs: list[tuple[int, float, float]] = []
        self._rows = [np.zeros((0, layout.size), np.uint8)]
        self._placements = [np.zeros((0, layout.parts, 3), np.int32)]

    def add_positive(self, truth: Matches, bonus: float) -> None:
        self._add(truth, np.zeros(1), self._cost)
        self._outputs.append((BACKGROUND, MARGIN - bonus, 0))

    def add_negative(self, mistakes: Matches, losses: Floats) -> None:
        self._outputs.append((BACKGROUND, 0, self._cost))
        self.add_rivals(mistakes, losses)

    def add_rivals(self, rivals: Matches, losses: Floats) -> None:
        if len(rivals):
            self._add(rivals, losses, 0)

    def _add(self, matches: Matches, losses: Floats, cost: float) -> None:
        self._outputs += [(*pair, cost) for pair in zip(matches.template, losses, strict=True)]
        self._rows.append(self._layout.cut(self._snippet, matches))
        self._placements.append(matches.placements)

    def finish(self) -> Planes:
        template, loss, cost = np.array(self._outputs).reshape(-1, 3).T
        templates, rows = template.astype(int), np.concatenate(self._rows)
        placements = np.concatenate(self._placements)
        self._layout.straighten(rows, templates[templates != BACKGROUND], placements)
        return Planes(templates, loss, cost, rows)
