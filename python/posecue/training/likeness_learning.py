"""Picks the examples and counterexamples of actions that have too few clips for a judge."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.cluster import KMeans

from posecue.arrays import Bytes, Flags, Floats
from posecue.detection.sight import Observer
from posecue.detection.verdicts import RIVAL_SECONDS
from posecue.execution import each
from posecue.model import Action, Model
from posecue.model.judge import log_odds, mirrored_histories
from posecue.model.likeness import QUIET_RIVAL, TRACE_SIZE, Likeness, traces_of
from posecue.training.actors import runs
from posecue.training.clips import Clip, Playback
from posecue.training.look_labels import frame_labels
from posecue.training.options import Options

# An action shows from this share of it, or once it has filled the history.
_SHOWS_SHARE, _SHOWS_SECONDS = 0.7, 1.6
# Other people are faster or slower, and their necks and sizes are found a little differently.
_PACES = np.exp([0, -0.3, -0.15, 0.15, 0.3])
_JITTERS, _SHIFT, _RESCALING = 3, 0.17, 0.15
_MOST_LOOKS = 12  # of one clip at one pace
_EXAMPLES_PER_CLIP, _MOST_EXAMPLES, _MOST_COUNTEREXAMPLES = 2, 32, 64
_NEAR_MISS = -1.5  # log-odds
_SAME_COSINE = 0.9
_TRAVELS_TORSOS = 2.5


def suits_likeness(clips: Sequence[Clip]) -> bool:
    """Not where two actions travel: paths tell one gait from another, and traces hardly do."""
    travels = defaultdict[str, list[float]](list)
    for clip in clips:
        if clip.action and (seen := clip.usable).any():
            torsos = np.ptp(clip.actor.neck[seen, 0]) / np.median(clip.actor.torso[seen])
            travels[clip.action].append(float(torsos))
    return sum(bool(np.median(own) > _TRAVELS_TORSOS) for own in travels.values()) < 2


@dataclass(frozen=True)
class _Showing:
    histories: Bytes
    rivals: Floats  # the highest log-odds of each


class LikenessCourse:
    """`mirrors` says for each action whether its mirror image is the same action."""

    def __init__(self, mirrors: Flags, options: Options) -> None:
        self._mirrors, self._seed = mirrors, options.seed

    def learn(self, model: Model, clips: Sequence[Clip]) -> Model:
        """The model with a likeness for each action, and the threshold that goes with it."""
        actions = (
            replace(
                action, likeness=self._likeness(model, action.name, mirror, clips), threshold=0.0
            )
            for action, mirror in zip(model.actions, self._mirrors, strict=True)
        )
        model = replace(model, actions=tuple(actions))
        misses = list(each(lambda clip: _near_misses(model, clip), clips))
        actions = (
            _with_counterexamples(action, np.concatenate([own[index] for own in misses]))
            for index, action in enumerate(model.actions)
        )
        return replace(model, actions=tuple(actions))

    def _likeness(self, model: Model, name: str, mirror: bool, clips: Sequence[Clip]) -> Likeness:
        own = [clip for clip in clips if clip.action == name and clip.usable.any()]
        showings = list(each(lambda clip: _showing(model, clip, self._seed), own))
        histories = np.concatenate([showing.histories for showing in showings])
        count = min(_EXAMPLES_PER_CLIP * len(own), _MOST_EXAMPLES)
        # With one seed, the mirror images fall into the mirrored clusters.
        sides = (histories, mirrored_histories(histories))[: 1 + mirror]
        kmeans = KMeans(count, n_init=1, random_state=self._seed)
        centres = np.concatenate([kmeans.fit(traces_of(side)).cluster_centers_ for side in sides])
        rivals = np.max([showing.rivals for showing in showings], axis=0, initial=QUIET_RIVAL)
        return Likeness(_unit(centres), np.zeros((0, TRACE_SIZE), np.float32), rivals)


def _showing(model: Model, clip: Clip, seed: int) -> _Showing:
    rng, shown = np.random.default_rng(seed), _frames_that_show(clip)
    chosen = shown[:: -(-len(shown) // _MOST_LOOKS)]
    histories, rivals = [], []
    for pace in _PACES:
        playback = Playback(
            replace(clip, times=clip.times * pace), model.geometry, keeps_history=True
        )
        for frame in playback:
            anchor = np.r_[playback.actor.neck[frame], playback.actor.torso[frame]]
            if frame in chosen:
                histories.append(playback.snippet.history(_jittered(anchor, rng)))
            ahead = clip.times[shown] - clip.times[frame]
            if pace == 1 and clip.usable[frame] and ((ahead >= 0) & (ahead < RIVAL_SECONDS)).any():
                history = playback.snippet.history(anchor[None].astype(np.float32))
                rivals.append(log_odds(model.rivals, history)[0])
    return _Showing(np.concatenate(histories), np.max(rivals, axis=0))


def _frames_that_show(clip: Clip) -> np.ndarray:
    """Brief stirrings beside the longest one, such as a step back, are not the action."""
    stretches = [np.arange(len(clip.times))[run] for run in runs(clip.usable)]
    longest, shown = max(map(len, stretches)), []
    for frames in (frames for frames in stretches if 2 * len(frames) >= longest):
        elapsed = clip.times[frames] - clip.times[frames[0]]
        shown.append(frames[elapsed >= min(_SHOWS_SHARE * elapsed[-1], _SHOWS_SECONDS)])
    return np.concatenate(shown)


def _jittered(anchor: Floats, rng: np.random.Generator) -> Floats:
    necks = anchor[:2] + rng.normal(0, _SHIFT * anchor[2], (_JITTERS, 2))
    torsos = anchor[2] * np.exp(rng.normal(0, _RESCALING, (_JITTERS, 1)))
    return np.hstack([necks, torsos]).astype(np.float32)


def _near_misses(model: Model, clip: Clip) -> list[Floats]:
    """For each action, the traces that come close to it where nobody does it."""
    is_absent = frame_labels(clip, model.actions) == 0
    playback = Playback(clip, model.geometry, keeps_history=True)
    observer = Observer(model, playback.snippet, playback.size)
    found = [[np.zeros((0, TRACE_SIZE), np.float32)] for _ in model.actions]
    for frame in playback:
        sight = observer.see(float(clip.times[frame]), playback.seconds)
        if sight.verdicts is not None:
            is_near = (sight.verdicts > _NEAR_MISS) & is_absent[frame]
            for index in np.flatnonzero(is_near.any(axis=0)):
                found[index].append(traces_of(observer.describe(sight.looks)[0])[is_near[:, index]])
    return list(map(np.concatenate, found))


def _with_counterexamples(action: Action, traces: Floats) -> Action:
    """The closest first, leaving out those that are much like one already taken."""
    assert action.likeness
    traces = _unit(traces)
    closeness = (traces @ action.likeness.examples.T).max(axis=1)
    rest, taken = traces[np.argsort(-closeness)], list[Floats]()
    while len(rest) and len(taken) < _MOST_COUNTEREXAMPLES:
        taken.append(rest[0])
        rest = rest[rest @ rest[0] < _SAME_COSINE]
    counterexamples = np.array(taken, np.float32).reshape(-1, TRACE_SIZE)
    return replace(action, likeness=replace(action.likeness, counterexamples=counterexamples))


def _unit(traces: Floats) -> Floats:
    return traces / np.maximum(np.linalg.norm(traces, axis=1, keepdims=True), 1e-6)
