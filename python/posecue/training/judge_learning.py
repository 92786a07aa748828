"""Trains the judge on the people whom a model's templates find in the clips."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from posecue.arrays import Flags
from posecue.model import Judge, Model
from posecue.training.clips import Clip
from posecue.training.descent import BATCH, Traits, descend, new_judge
from posecue.training.options import Options, Progress
from posecue.training.sampling import MOST_SAMPLES, SampleStore

# With fewer clips of an action, a network would learn them by heart.
FEWEST_CLIPS = 15
_SHORTEST_SECONDS = 0.6  # in less, nobody is looked at
# A small data set is visited more often, each time through another crop, zoom and pace.
_WANTED_FRAMES, _MOST_PASSES = 100_000, 8
_LONG_CLIP_SECONDS = 2.0
_EPOCHS, _MOST_STEPS = 24, 18_000
_RATE = 3e-3
# Of the room for samples, and of the steps and their length, for clips that were held out.
_LATER_SHARE = 0.3


def has_enough_for_judge(clips: Sequence[Clip], actions: Iterable[str]) -> bool:
    usable = (clip for clip in set(clips) if clip.usable.any())
    counts = Counter(clip.action for clip in usable if np.ptp(clip.times) >= _SHORTEST_SECONDS)
    return all(counts[action] >= FEWEST_CLIPS for action in actions)


def waiting_for_history(model: Model, clips: Sequence[Clip]) -> Model:
    """One-off actions wait after a gap, unless their own clips are too short to allow it."""

    def can_wait(name: str) -> bool:
        seconds = [
            np.ptp(clip.times) for clip in clips if clip.action == name and clip.usable.any()
        ]
        return bool(np.median(seconds) >= _LONG_CLIP_SECONDS)

    actions = (replace(a, needs_history=not a.repeats and can_wait(a.name)) for a in model.actions)
    return replace(model, actions=tuple(actions))


class JudgeCourse:
    """`mirrors` says for each action whether its mirror image is the same action."""

    def __init__(self, model: Model, mirrors: Flags, options: Options, progress: Progress) -> None:
        self._store = SampleStore(model)
        self._traits = Traits(mirrors, np.array([action.repeats for action in model.actions]))
        self._seed, self._progress = options.seed, progress
        self._passes = 1
        self._judge = new_judge(len(model.actions), np.random.default_rng(options.seed))

    def learn(self, clips: Sequence[Clip]) -> Judge:
        frames = sum(len(clip.times) for clip in clips)
        self._passes = int(np.clip(round(_WANTED_FRAMES / frames), 1, _MOST_PASSES))
        room = round((1 - _LATER_SHARE) * MOST_SAMPLES)
        return self._learn(clips, room, 1, ("Following people", "Learning the judge"))

    def extend(self, clips: Sequence[Clip]) -> Judge:
        """Takes in further clips, such as those that were held out."""
        return self._learn(clips, MOST_SAMPLES, _LATER_SHARE, ("Finishing", "Finishing the judge"))

    def _learn(
        self, clips: Sequence[Clip], room: int, share: float, stages: tuple[str, str]
    ) -> Judge:
        self._store.add(
            clips, self._passes, self._seed, room, lambda done: self._progress(stages[0], done)
        )
        samples = self._store.samples()
        self._judge = descend(
            self._judge,
            samples,
            self._traits,
            steps=round(share * min(_EPOCHS * len(samples.labels) / BATCH, _MOST_STEPS)),
            rate=share * _RATE,
            seed=self._seed,
            progress=lambda done: self._progress(stages[1], done),
        )
        return self._judge
