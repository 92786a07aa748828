"""A small set of real clips with model-labelled joints: UTD-MHAD's gestures and Weizmann."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from posecue.arrays import Floats
from posecue.datasets.labels import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.errors import UsageError
from posecue.skeleton import Joint
from posecue.synthetic.motion import WRISTS
from posecue.training.actors import Actor
from recipe.filmed import joints_at

from .catalogue import Row, rows_of_set

_KEYFRAMES_PER_SECOND = 8  # About as often as the joints were labelled.
_MOVING = 0.25  # Of the wrists' top speed in a clip.
# UTD-MHAD has four takes of everything. Two keep a training short, and all four are tested.
_TRAINING_TAKES = 2
_ONE_WAY = ("swipe_left", "swipe_right")  # In a mirror, each goes the other's way.


def training_and_test(data: Path) -> tuple[Dataset, Dataset]:
    """The first half of each set's people, and the second."""
    training: list[Row] = []
    test: list[Row] = []
    for name in ("utd", "weizmann"):
        rows = rows_of_set(data, name)
        people = sorted({row["person"] for row in rows})
        for person, label in sorted({(row["person"], row["label"]) for row in rows}):
            takes = [row for row in rows if (row["person"], row["label"]) == (person, label)]
            if person in people[: len(people) // 2]:
                training += takes[:_TRAINING_TAKES]
            else:
                test += takes
    return _dataset(data, training), _dataset(data, test)


def with_keyframes(dataset: Dataset, count: int) -> Dataset:
    """Keeps the middle keyframe of each of `count` equal pieces of every performance."""

    def thinned(performance: Performance) -> Performance:
        known = performance.keyframes
        kept = np.unique(((np.arange(count) + 0.5) * len(known) / count).astype(int))
        return replace(performance, keyframes=tuple(known[index] for index in kept))

    videos = (replace(v, performances=tuple(map(thinned, v.performances))) for v in dataset.videos)
    return replace(dataset, videos=tuple(videos))


def _dataset(data: Path, rows: list[Row]) -> Dataset:
    actions = {
        label: ActionTraits(mirror=False) if label in _ONE_WAY else ActionTraits()
        for label in sorted({row["label"] for row in rows})
    }
    return Dataset(tuple(_video(data, row) for row in rows), actions)


def _video(data: Path, row: Row) -> LabelledVideo:
    path, fps = data / row["video"], row["fps"]
    times = np.arange(0, round(row["seconds"] * fps), round(fps / _KEYFRAMES_PER_SECOND)) / fps
    actor = Actor.from_joints(joints_at(path.with_suffix(".pose.json"), fps, times))
    frames = np.flatnonzero(actor.known)
    if len(frames) < 2:
        raise UsageError(f"{path} has no joints beside it")
    span = 0.0, row["seconds"]
    if row["set"] == "utd":  # Unlike Weizmann's, its clips start and end idle.
        span = _while_wrists_move(actor.joints[frames], times[frames])
    boxes = np.clip(actor.box / np.tile(row["size"], 2), 0, 1).tolist()
    keyframes = tuple(
        Keyframe(float(times[frame]), tuple(boxes[frame]), actor.joints[frame] / row["size"])
        for frame in frames
        if span[0] <= times[frame] <= span[1]
    )
    return LabelledVideo(path, (Performance(row["label"], span, keyframes),), row["person"])


def _while_wrists_move(joints: Floats, times: Floats) -> tuple[float, float]:
    wrists = joints[:, WRISTS] - joints[:, [Joint.NECK]]
    speed = np.linalg.norm(np.diff(wrists, axis=0), axis=-1).max(axis=1) / np.diff(times)
    moving = np.flatnonzero(speed >= _MOVING * speed.max())
    return float(times[moving[0]]), float(times[moving[-1] + 1])
