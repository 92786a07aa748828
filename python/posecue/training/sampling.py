"""Runs the templates over clips, and keeps what the judge would be shown with the right answers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from posecue._core import HISTORY_CHANNELS, HISTORY_SIDE
from posecue.arrays import Bytes, Floats
from posecue.detection.sight import Observer
from posecue.execution import each
from posecue.model import Model
from posecue.training.clips import USUAL_TRIM, Clip, Playback
from posecue.training.descent import Samples
from posecue.training.look_labels import LookLabels, frame_labels

MOST_SAMPLES = 200_000  # 0.9 GB
# Looks that show no action are many and alike, so only some are kept.
_KEPT_NEGATIVES = 0.6
_PIECE_FRAMES, _LEAD_FRAMES = 150, 20
_RETIMING = 0.13
# Some visits cut off much of the picture, so that people leave it and lose their legs or heads.
_DEEPLY_TRIMMED, _DEEP_TRIM = 0.35, 0.3


class SampleStore:
    def __init__(self, model: Model) -> None:
        self._model = model
        # Pages that are never written take no memory.
        self._histories: Bytes = np.zeros(
            (MOST_SAMPLES, HISTORY_SIDE, HISTORY_SIDE, HISTORY_CHANNELS), np.uint8
        )
        self._labels: Floats = np.zeros((MOST_SAMPLES, len(model.actions)), np.float32)
        self._support = np.zeros_like(self._labels)
        self._count = 0

    def add(
        self,
        clips: Sequence[Clip],
        passes: int,
        seed: int,
        room: int,
        progress: Callable[[float], None],
    ) -> None:
        """Visits the clips in random order, and stops early once `room` samples are held."""
        pieces = passes * [piece for clip in clips for piece in self._pieces(clip)]
        order = np.random.default_rng(seed).permutation(len(pieces))
        visits = ((np.random.default_rng([seed, n]), *pieces[n]) for n in order)
        for done, found in enumerate(each(partial(_samples_of, self._model), visits)):
            if done % 200 == 0:
                progress(done / len(pieces))
            for histories, support, labels in found:
                rows = slice(self._count, self._count + len(labels))
                if rows.stop > room:
                    return
                self._histories[rows], self._labels[rows] = histories, labels
                self._support[rows], self._count = support, rows.stop

    def samples(self) -> Samples:
        """A rare action's positives are drawn more often."""
        labels = self._labels[: self._count]
        is_positive = labels == 1
        counts = np.maximum(is_positive.sum(axis=0), 1)
        weights = (is_positive * np.sqrt(counts.max() / counts)).max(axis=1)
        weights[weights == 0] = 1 / _KEPT_NEGATIVES
        return Samples(
            self._histories[: self._count], self._support[: self._count], labels, weights
        )

    def _pieces(self, clip: Clip) -> list[tuple[Clip, Floats]]:
        labels = frame_labels(clip, self._model.actions)
        return [(clip.during(cut), labels[cut]) for cut in clip.cuts(_PIECE_FRAMES, _LEAD_FRAMES)]


def _samples_of(
    model: Model, visit: tuple[np.random.Generator, Clip, Floats]
) -> list[tuple[Bytes, Floats, Floats]]:
    rng, clip, by_frame = visit
    clip = replace(clip, times=clip.times * np.exp(rng.uniform(-_RETIMING, _RETIMING)))
    trim = _DEEP_TRIM if rng.random() < _DEEPLY_TRIMMED else USUAL_TRIM
    playback = Playback(clip, model.geometry, rng, trim=trim, keeps_history=True)
    observer = Observer(model, playback.snippet, playback.size)
    labeller, found = LookLabels(playback, model.actions, by_frame), []
    for frame in playback if labeller.says_anything() else ():
        _, looks = observer.follow(float(clip.times[frame]), playback.seconds)
        if looks:
            labels = labeller.at(frame, looks)
            is_kept = np.isfinite(labels).any(axis=1) & (rng.random(len(looks)) < _KEPT_NEGATIVES)
            is_kept |= (labels == 1).any(axis=1)
            if is_kept.any():
                kept = list(compress(looks, is_kept))
                found.append((*observer.describe(kept), labels[is_kept]))
    return found
