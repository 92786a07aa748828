"""The corpus of rendered clips that the bundled model learns from."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from posecue.arrays import Flags, Floats
from posecue.synthetic.geometry import Picture, Random
from posecue.synthetic.shots import shoot, shoot_nobody

from .mocap import ACTIONS
from .plans import SHORT_CLIP, frame_times, plan_clip

_BATCH = 50  # Clips in a file.
# Clips of each kind in a round. Kinds are interleaved, so every prefix has nearly the same mix.
_MIX = {
    "wave": 8,
    "wave_both": 5,
    "clap": 7,
    "box": 6,
    "walk": 11,
    "run": 6,
    "sit_down": 7,
    "stand_up": 7,
    "fall": 11,
    "look_alike": 15,
    "other_take": 8,
    "arm_script": 7,
    "nobody": 3,
}
# Gestures are small and alike, so from this clip on the corpus has only those.
_FIRST_GESTURE_CLIP = 10_000
_GESTURE_MIX = {"wave": 4, "wave_both": 2, "clap": 6, "box": 5, "arm_script": 3}


def _interleaved(mix: dict[str, int]) -> list[str]:
    places = sorted(((i + 0.5) / share, kind) for kind, share in mix.items() for i in range(share))
    return [kind for _, kind in places]


@dataclass(frozen=True)
class RenderedClip:
    name: str
    frames: Picture  # [T, 240, 320]
    times: Floats  # [T] seconds from 0
    joints: NDArray[np.float32]  # [T, 15, 2] pixels, also outside the frame; NaN with no figure
    action: str | None
    active: Flags  # [T]
    absent: frozenset[str]
    performer: str
    idle: dict[str, Flags]  # For actions that are not absent, the frames that surely lack them.
    alone: bool  # With company, the labels speak of the actor only.


def render_corpus(data: Path, cache: Path, count: int, seed: int) -> list[RenderedClip]:
    """Renders the batches that `cache` lacks. Empty it after changing the renderer.

    Workers are spawned, so a calling script needs the `if __name__ == "__main__"` guard.
    """
    folder = cache / f"seed{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    batches = range(-(-count // _BATCH))
    missing = [batch for batch in batches if not _paths(folder, batch)[1].exists()]
    if missing:
        with ProcessPoolExecutor(
            min(len(missing), os.cpu_count() or 1), get_context("spawn")
        ) as pool:
            list(pool.map(partial(_write_batch, data, folder, seed), missing))
    return [clip for batch in batches for clip in _read_batch(folder, batch)][:count]


def kind_of(index: int) -> str:
    kinds = _interleaved(_MIX if index < _FIRST_GESTURE_CLIP else _GESTURE_MIX)
    return kinds[index % len(kinds)]


def render_clip(data: Path, seed: int, index: int) -> RenderedClip:
    rng = np.random.default_rng([seed, index])
    if kind_of(index) == "nobody":
        return _nobody(rng, data, index)
    plan = plan_clip(rng, data, kind_of(index), index)
    take, times = plan.take, plan.times
    shot = shoot(
        rng, plan.motion, times, plan.yaw, plan.framing, _photos(data), company=plan.company
    )
    in_picture = ((shot.joints >= 0) & (shot.joints < shot.frames.shape[:0:-1])).all(axis=2)
    return RenderedClip(
        name=f"{index:05}/{take.name}",
        frames=shot.frames,
        times=times - times[0],
        joints=shot.joints.astype(np.float32),
        action=take.action,
        active=plan.during(take.active) & (in_picture.sum(axis=1) >= 3),
        absent=take.absent,
        performer=take.performer,
        idle={action: plan.during(frames) for action, frames in take.idle.items()},
        alone=not plan.company,
    )


def _nobody(rng: Random, data: Path, index: int) -> RenderedClip:
    times = frame_times(rng, rng.uniform(*SHORT_CLIP))
    shot = shoot_nobody(rng, times, _photos(data))
    return RenderedClip(
        name=f"{index:05}/nobody",
        frames=shot.frames,
        times=times,
        joints=shot.joints.astype(np.float32),
        action=None,
        active=np.zeros(len(times), bool),
        absent=frozenset(ACTIONS),
        performer="nobody",
        idle={},
        alone=True,
    )


@cache
def _photos(data: Path) -> list[Path]:
    return sorted((data / "backgrounds").glob("*.jpg"))


def _paths(folder: Path, batch: int) -> tuple[Path, Path]:
    return folder / f"{batch:04}.npy", folder / f"{batch:04}.json"


def _write_batch(data: Path, folder: Path, seed: int, batch: int) -> None:
    cv2.setNumThreads(1)
    clips = [render_clip(data, seed, batch * _BATCH + i) for i in range(_BATCH)]
    frames_path, labels_path = _paths(folder, batch)
    np.save(frames_path, np.concatenate([clip.frames for clip in clips]))
    labels = [{**vars(clip), "frames": None, "absent": sorted(clip.absent)} for clip in clips]
    # The labels appear last and at once, so they mark a batch as complete.
    unfinished = labels_path.with_suffix(".part")
    unfinished.write_text(json.dumps(labels, default=np.ndarray.tolist))
    unfinished.replace(labels_path)


def _read_batch(folder: Path, batch: int) -> list[RenderedClip]:
    frames_path, labels_path = _paths(folder, batch)
    frames = np.load(frames_path, mmap_mode="r")
    clips = []
    for label in json.loads(labels_path.read_text()):
        own, frames = np.split(frames, [len(label["times"])])
        arrays = {
            "frames": own,
            "times": np.array(label["times"]),
            "joints": np.array(label["joints"], np.float32),
            "active": np.array(label["active"], bool),
            "absent": frozenset(label["absent"]),
            "idle": {action: np.array(mask, bool) for action, mask in label["idle"].items()},
        }
        clips.append(RenderedClip(**label | arrays))
    return clips
