"""The real `train` clips that the bundled model learns from."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.datasets import LabelledVideo
from posecue.detection.matcher import Matcher
from posecue.model import Geometry
from posecue.skeleton import joints_from_coco
from posecue.training.actors import Actor, runs
from posecue.training.clips import Clip
from posecue.training.frames import cached_frames
from posecue.training.locating import locate

from .activity import active_frames
from .mocap import ACTIONS
from .spans import Span, idle_frames, labelled_spans

# Sets in which nobody but the performer is ever in view.
_ALONE = {"kth", "weizmann", "utd", "office"}
_LONGEST_HOLE_SECONDS = 0.3
_BEFORE_SECONDS, _AFTER_SECONDS = 1.6, 0.8
_LEAST_JOINTED = 0.5

Row = dict[str, Any]


def training_rows(data: Path) -> list[Row]:
    rows = map(json.loads, (data / "clips.jsonl").read_text().splitlines())
    return [row for row in rows if row["split"] == "train"]


def filmed_clips(data: Path, row: Row, cache: Path, geometry: Geometry) -> list[Clip]:
    """A video with labelled spans gives a clip for each action, and one for each rest between."""
    video = data / row["video"]
    frames, times = cached_frames(LabelledVideo(video), cache, geometry)
    joints = joints_at(video.with_suffix(".pose.json"), row["fps"], times)
    joints *= np.divide(frames.shape[:0:-1], row["size"])
    whole = Clip(
        row["video"],
        frames,
        times,
        Actor.from_joints(joints),
        None,
        np.zeros(len(times), bool),
        frozenset(row["absent"]),
        alone=row["set"] in _ALONE,
    )
    if row["video"] in labelled_spans():
        return _cut(whole, labelled_spans()[row["video"]])
    action = next((name for name in row["actions"] if name in ACTIONS), None)
    for start, end in (row["spans"] or [(0, np.inf)]) if action else ():
        span = _between(times, start, end)
        whole.active[span] = active_frames(action, joints[span] * (1, -1), times[span])
    return [replace(whole, action=action)]


def _cut(whole: Clip, spans: list[Span]) -> list[Clip]:
    times, idle = whole.times, idle_frames(spans, whole.times)
    whole = replace(whole, idle={a: own for a, own in idle.items() if a not in whole.absent})
    clips, is_left = [], np.ones(len(times), bool)
    for action, start, end in (span for span in spans if span[0] in ACTIONS):
        (around,) = runs(_between(times, start - _BEFORE_SECONDS, end + _AFTER_SECONDS))
        clips.append(
            replace(whole, action=action, active=_between(times, start, end)).during(around)
        )
        is_left &= ~_between(times, start - _AFTER_SECONDS, end + _AFTER_SECONDS)
    rests = (times[rest][[0, -1]] - (_BEFORE_SECONDS, 0) for rest in runs(is_left))
    return clips + [whole.during(*runs(_between(times, *rest))) for rest in rests]


def _between(times: Floats, start: float, end: float) -> Flags:
    return (start <= times) & (times <= end)


def with_actor(clip: Clip, people: Matcher) -> Clip:
    """Where joints do not say who acts, the detector's guess is used, and marked as one."""
    if clip.alone or not clip.active.any():
        return clip
    actor = clip.actor
    if actor.known[clip.active].mean() < _LEAST_JOINTED:
        actor, _ = locate(replace(clip, active=np.ones_like(clip.active)), people)
        actor = replace(actor, is_guess=actor.known)
    return replace(clip, actor=actor.with_guesses(clip.times, clip.active))


def joints_at(path: Path, fps: float, times: Floats) -> Floats:
    table = np.array(json.loads(path.read_text()) if path.exists() else []).reshape(-1, 52)
    if len(table) < 2:
        return Actor.unknown(len(times)).joints
    seen = table[:, 0] / fps
    known = joints_from_coco(table[:, 1:].reshape(-1, 17, 3)[..., :2])
    joints = np.apply_along_axis(
        lambda track: np.interp(times, seen, track, np.nan, np.nan), 0, known
    )
    after = np.clip(np.searchsorted(seen, times), 1, len(seen) - 1)
    joints[seen[after] - seen[after - 1] > _LONGEST_HOLE_SECONDS] = np.nan
    return joints
