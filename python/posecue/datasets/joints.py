"""Matches named keypoints to the skeleton's joints."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np

from posecue.arrays import Floats
from posecue.datasets.drafts import Point
from posecue.datasets.names import folded
from posecue.datasets.problems import DataError
from posecue.skeleton import Joint

JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)

# A joint that the labels do not name is the mean of the first of its groups that is present.
_STAND_INS: dict[str, list[tuple[str, ...]]] = {
    "head": [("left_ear", "right_ear"), ("left_eye", "right_eye"), ("nose",)],
    "neck": [("left_shoulder", "right_shoulder")],
    "pelvis": [("left_hip", "right_hip")],
    "left_wrist": [("left_hand",)],
    "right_wrist": [("right_hand",)],
    "left_ankle": [("left_foot",)],
    "right_ankle": [("right_foot",)],
}
_KNOWN = {*JOINT_NAMES, *(name for own in _STAND_INS.values() for group in own for name in group)}
_SPELLINGS = {
    folded(re.sub(r"(l|r)(eft|ight)_(.*)", form, name)): name
    for name in _KNOWN
    for form in (r"\1\2\3", r"\1\3", r"\3\1\2", r"\3\1")
}


@lru_cache(maxsize=1024)
def point_name(name: str) -> str | None:
    """Gives "left_wrist" for "Left Wrist", "LWrist" or "wrist_l"; None for no joint."""
    return _SPELLINGS.get(folded(name))


def check_skeleton(names: Iterable[str]) -> None:
    """Another tool's skeleton may have further points, but must have some of ours."""
    names = list(names)
    if not any(map(point_name, names)):
        raise DataError(
            f"no keypoint is named after a joint ({', '.join(names[:3])}, ...); "
            "name them as COCO does: nose, left_shoulder, right_wrist and so on"
        )


def joints_from(points: Mapping[str, Point | None]) -> Floats:
    """[Joint, x and y], NaN where absent."""
    given = {point_name(name): point for name, point in points.items()}
    joints = np.full((len(Joint), 2), np.nan)
    for row, name in zip(joints, JOINT_NAMES, strict=True):
        for group in [(name,)] if name in given else _STAND_INS.get(name, []):
            present = [point for member in group if (point := given.get(member))]
            if len(present) == len(group):
                row[:] = [sum(axis) / len(group) for axis in zip(*present, strict=True)]
                break
    return joints
