"""Motion-capture takes, cleaned and labelled with what they show and surely do not."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d, median_filter

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint
from posecue.synthetic.body import ANKLE_HEIGHT, Body, retarget
from posecue.synthetic.geometry import LEVEL, UP, length, unit
from posecue.synthetic.motion import (
    ANKLES,
    ARMS,
    HIPS,
    LEGS,
    SHOULDERS,
    WRISTS,
    Grip,
    Motion,
    body_axes,
    held,
)
from posecue.synthetic.posing import UPPER_BODY

from .activity import active_frames
from .signals import extent, windows

ONE_OFF = ("sit_down", "stand_up", "fall")
ACTIONS = ("wave", "wave_both", "clap", "box", "walk", "run", *ONE_OFF)
ON_FOOT = frozenset({"walk", "run"})

_FPS = 30.0
_OPTICAL = {"bandai", "cmu", "cmu_eval", "hdm05"}  # The others were recorded with a Kinect.
_SHORTEST_ACTION = 0.5  # Seconds.
IDLE_MARGIN = 0.25  # Seconds between an action and the frames that surely lack it.
_SEAT_CHANGES = {"sit_down", "stand_up"}

# Words of a label or description, and the actions that such a take is no negative for.
_RESEMBLANCES = {
    "jumping_jack": {"wave_both"},
    "cheer up": {"wave", "wave_both", "clap"},
    "directing traffic": {"wave", "wave_both"},
    "horizontal arm wave": {"wave"},
    "basketball_signal": {"wave", "wave_both"},
    "call, acted": {"wave", "wave_both"},
    "respond, acted": {"wave"},
    "fly like a bird": {"wave_both"},
    "arm circles": {"wave_both"},
    "rotateArms": {"wave_both"},
    "dance": {"wave", "wave_both"},
    "low wave": {"wave", "wave_both"},
    "sneak": ON_FOOT,
    "in place": ON_FOOT,
    "little travel": ON_FOOT,
    "vacuum": {"walk"},
    "squat": _SEAT_CHANGES,
    "lie down": _SEAT_CHANGES,
}
# Takes in which the hips drop and rise, and yet nobody sits.
_STOOPS = "pick_up|bend|on the floor \\(like|hop|jump"


@dataclass(frozen=True)
class Take:
    name: str
    dataset: str
    performer: str
    label: str  # The source's own class and description, or a script's name.
    motion: Motion  # Fitted to the standard body.
    action: str | None
    active: Flags  # For each frame of the motion.
    absent: frozenset[str]
    idle: dict[str, Flags]  # For actions that are not absent, the frames that surely lack them.


def load_takes(data: Path) -> list[Take]:
    """Every usable take under `data/mocap`."""
    with (data / "mocap" / "takes.csv").open(newline="") as table:
        rows = [row for row in csv.DictReader(table) if "T-pose" not in row["description"]]
    takes = []
    for dataset in sorted({row["dataset"] for row in rows}):
        with np.load(data / "mocap" / f"{dataset}.npz") as arrays:
            takes += [_take(row, arrays[row["take"]]) for row in rows if row["dataset"] == dataset]
    return [take for take in takes if take is not None]


def _take(row: dict[str, str], joints: Floats) -> Take | None:
    if len(joints) < 8 or not np.isfinite(joints).all():
        return None
    description, dataset = row["description"], row["dataset"]
    joints = _resampled(joints.astype(float), float(row["fps"]))
    if dataset not in _OPTICAL:
        joints = _upright(_smoothed(joints, noisy="noisy" in description))
    action = _action(row["label"], description)
    motion = retarget(Motion(joints, _FPS, held(Grip.of(action))), Body())
    if _is_broken(motion.joints, action, dataset):
        return None
    if action in _SEAT_CHANGES:
        motion = _planted(motion)

    active = np.zeros(len(joints), bool)
    if action is not None:
        active = active_frames(action, motion.joints, motion.times)
        if active.sum() < _SHORTEST_ACTION * _FPS:
            return None
    label = f"{row['label']} {description}"
    absent = set(ACTIONS) - {action}
    for words, resembled in _RESEMBLANCES.items():
        if words in label:
            absent -= resembled
    travel = np.linalg.norm(np.ptp(motion.joints[:, Joint.PELVIS, ::2], axis=0))
    if action not in ON_FOOT and travel > 0.9:
        absent -= ON_FOOT
    if not re.search(_STOOPS, label):
        absent -= {
            change
            for change in _SEAT_CHANGES
            if active_frames(change, motion.joints, motion.times).any()
        }
    idle = {action: _idle(action, motion.joints, active)} if action else {}
    name, performer = f"{dataset}/{row['take']}", f"{dataset}/{row['performer']}"
    return Take(name, dataset, performer, label, motion, action, active, frozenset(absent), idle)


def _idle(action: str, joints: Floats, active: Flags) -> Flags:
    """A repeating action can be too slight for `active`, so what performs it must be still too."""
    away = ~windows(active, IDLE_MARGIN).max(axis=-1)
    if action in ONE_OFF:
        return away
    if action in ON_FOOT:
        return away & (extent(joints[:, ANKLES], 0.25).max(axis=1) < 0.08)
    return away & (extent(joints[:, WRISTS], 0.2).max(axis=1) < 0.06)


def _action(label: str, description: str) -> str | None:
    action = "run" if label == "jog" else label
    # Marching on the spot has no stride, so making it travel would teach the wrong legs.
    stays = "in place" in description or "little travel" in description
    not_overhead = action == "wave_both" and "low wave" in description
    return action if action in ACTIONS and not stays and not not_overhead else None


def _resampled(joints: Floats, fps: float) -> Floats:
    times = np.arange(len(joints)) / fps
    return CubicSpline(times, joints)(np.arange(0, times[-1], 1 / _FPS))


def _smoothed(joints: Floats, noisy: bool) -> Floats:
    """Arms are smoothed least, because claps and waves are quick."""
    joints = median_filter(joints, (5 if noisy else 3, 1, 1), mode="nearest")
    smooth = gaussian_filter1d(joints, 2.5 if noisy else 1.6, axis=0, mode="nearest")
    hands = [joint for arm in ARMS for joint in arm[1:]]
    smooth[:, hands] = gaussian_filter1d(joints[:, hands], 1.4 if noisy else 0.7, 0, mode="nearest")
    return smooth


def _upright(joints: Floats) -> Floats:
    """A Kinect puts the hips too far forward, so that everyone seems to lean back."""
    forward = body_axes(joints, SHOULDERS)[2]
    lean = max(float(np.percentile(forward[:, 1], 70)), 0.0)
    torso = np.median(length(joints[:, SHOULDERS].mean(axis=1) - joints[:, HIPS].mean(axis=1)))
    joints[:, UPPER_BODY] += (lean * torso * unit(forward * LEVEL))[:, None]
    return joints


def _planted(motion: Motion) -> Motion:
    """A Kinect's legs change length at a seat, which leaves a fitted body's feet in the air."""
    feet = gaussian_filter1d(motion.joints[:, ANKLES, 1].min(axis=1), 3, mode="nearest")
    return motion.moved((ANKLE_HEIGHT - feet)[:, None, None] * UP)


def _is_broken(joints: Floats, action: str | None, dataset: str) -> bool:
    """Tracking failures: a body that spins round or limbs that jump between two frames."""
    if dataset in _OPTICAL:
        return False
    spin = length(np.diff(body_axes(joints, SHOULDERS)[0], axis=0)).max()
    jolt = length(np.diff(joints[:, np.array(LEGS)], 2, axis=0)).max()
    feet_in_the_air = action is not None and np.median(joints[:, ANKLES, 1].max(axis=1)) > 0.35
    return bool(spin > 0.35 or jolt > 0.09 or feet_in_the_air)
