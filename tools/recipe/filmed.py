"""The real `train` clips that the bundled model learns from."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from posecue.arrays import Floats
from posecue.datasets import LabelledVideo
from posecue.model import Geometry
from posecue.skeleton import joints_from_coco
from posecue.training.actors import Actor
from posecue.training.clips import Clip
from posecue.training.frames import cached_frames
from posecue.training.parallel import each

from .activity import active_frames
from .mocap import ACTIONS

# Sets in which nobody but the performer is ever in view.
_ALONE = {"kth", "weizmann", "utd", "office"}
_LONGEST_HOLE_SECONDS = 0.3

Row = dict[str, Any]


def training_rows(data: Path) -> list[Row]:
    rows = map(json.loads, (data / "clips.jsonl").read_text().splitlines())
    return [row for row in rows if row["split"] == "train"]


def filmed_clips(data: Path, rows: list[Row], cache: Path, geometry: Geometry) -> list[Clip]:
    return list(each(lambda row: _clip(data, row, cache, geometry), rows))


def _clip(data: Path, row: Row, cache: Path, geometry: Geometry) -> Clip:
    video = data / row["video"]
    frames, times = cached_frames(LabelledVideo(video), cache, geometry)
    joints = joints_at(video.with_suffix(".pose.json"), row["fps"], times)
    joints *= np.divide(frames.shape[:0:-1], row["size"])
    action = next((name for name in row["actions"] if name in ACTIONS), None)
    active = np.zeros(len(times), bool)
    if action:
        for start, end in row["spans"] or [(0, np.inf)]:
            span = (start <= times) & (times <= end)
            active[span] = active_frames(action, joints[span] * (1, -1), times[span])
    actor, absent = Actor.from_joints(joints), frozenset(row["absent"])
    return Clip(
        row["video"], frames, times, actor, action, active, absent, alone=row["set"] in _ALONE
    )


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
