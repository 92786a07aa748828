"""Says what the judge should answer for each look at a labelled clip."""

from collections.abc import Sequence

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.detection.people import Look
from posecue.model import Action
from posecue.training.actors import runs
from posecue.training.clips import Clip, Playback

# A repeating action shows once it has gone on this long, and is over this long after its end.
_SHOWS_SECONDS, _FADES_SECONDS = 0.4, 0.6
# A one-off action is told by how it ends: not before the first share of it, and from the second
# until a little after. Then it is old news.
_TOO_SOON_SHARE, _SHOWS_SHARE, _LINGERS_SECONDS, _OLD_SECONDS = 0.55, 0.85, 0.8, 1.6
# In torsos and octaves: within the first a look is at the actor, beyond the second clearly not.
_ON_ACTOR, _OFF_ACTOR = np.array([1.1, 0.75]), np.array([1.7, 1.1])
_CHEST = 0.4  # torsos below the neck that must be in view


class LookLabels:
    """`by_frame` is the part of `frame_labels` that the playback shows."""

    def __init__(self, playback: Playback, actions: Sequence[Action], by_frame: Floats) -> None:
        self._clip, self._actor, self._size = playback.clip, playback.actor, playback.size
        self._by_frame = by_frame
        self._repeats = next((a.repeats for a in actions if a.name == self._clip.action), True)

    def says_anything(self) -> bool:
        return self._clip.alone or bool(np.isfinite(self._by_frame).any())

    def at(self, frame: int, looks: list[Look]) -> Floats:
        """[look, action]: 1, 0, or NaN where it is not known."""
        labels = np.tile(self._by_frame[frame], (len(looks), 1))
        times = self._clip.times
        since = times.searchsorted(times[frame] - _OLD_SECONDS)
        recent = self._offsets(looks, slice(since, frame + 1))
        # Someone who has fallen may be judged at the place where they last stood.
        offsets = recent[:, -3:] if self._repeats else recent
        is_on = np.fmin.reduce((offsets / _ON_ACTOR).max(axis=2), axis=1) < 1
        neck, torso = self._actor.neck[frame], self._actor.torso[frame]
        is_cut = (neck < 0).any() or (np.add(neck, (0, _CHEST * torso)) > self._size).any()
        labels[(is_cut | ~is_on[:, None]) & (labels == 1)] = np.nan
        if self._clip.alone and not self._actor.is_guess[frame]:
            is_far, is_rescaled = (recent.min(axis=1) > _OFF_ACTOR).T
            labels[is_far | (is_rescaled & is_on.any())] = 0
        return labels

    def _offsets(self, looks: list[Look], frames: slice) -> Floats:
        """[look, frame, distance and rescaling]; NaN where the actor is unknown."""
        anchors = np.array([look.anchor for look in looks])[:, None]
        neck, torso = self._actor.neck[frames], self._actor.torso[frames]
        distance = np.linalg.norm(anchors[..., :2] - neck, axis=2) / torso
        return np.dstack([distance, np.abs(np.log2(anchors[..., 2] / torso))])


def frame_labels(clip: Clip, actions: Sequence[Action]) -> Floats:
    """[frame, action] for the actor. The clip must be whole, as a cut would shorten its action."""
    return np.column_stack([_by_frame(clip, action) for action in actions])


def _by_frame(clip: Clip, action: Action) -> Floats:
    times = clip.times
    labels = np.full(len(times), 0 if action.name in clip.absent else np.nan, np.float32)
    if action.name in clip.idle:
        wait = _FADES_SECONDS if action.repeats else _OLD_SECONDS
        labels[~_lately(~clip.idle[action.name], times, wait)] = 0
    for run in runs(clip.active) if action.name == clip.action else ():
        start, end = times[run][[0, -1]]
        if action.repeats:
            start += min(_SHOWS_SECONDS, (end - start) / 2)
        else:
            labels[(start <= times) & (times < start + _TOO_SOON_SHARE * (end - start))] = 0
            start, end = start + _SHOWS_SHARE * (end - start), end + _LINGERS_SECONDS
        labels[(start <= times) & (times <= end)] = 1
    return labels


def _lately(flags: Flags, times: Floats, seconds: float) -> Flags:
    return times - np.maximum.accumulate(np.where(flags, times, -np.inf)) <= seconds
