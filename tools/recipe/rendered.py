"""The corpus of rendered clips that the bundled model learns from."""

import json
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from posecue.skeleton import Joint
from posecue.synthetic.framing import Framing
from posecue.synthetic.geometry import Floats, Picture, Random
from posecue.synthetic.motion import Grip, Motion, held
from posecue.synthetic.posing import seated
from posecue.synthetic.scripts import EVERYDAY, scripted_motion
from posecue.synthetic.shots import shoot, shoot_nobody

from .activity import Mask
from .mocap import ACTIONS, ON_FOOT, Take, load_takes

_FRAMES = 20
# Clips of each kind in a batch. Every batch has them all, so every prefix has the same mix.
_MIX = {
    **dict.fromkeys(("wave", "wave_both", "clap", "box", "run"), 5),
    "walk": 7,
    "other_take": 9,
    "posture_change": 3,
    "everyday_script": 4,
    "nobody": 2,
}
_PLACES = sorted(((i + 0.5) / share, kind) for kind, share in _MIX.items() for i in range(share))
_BATCH = [kind for _, kind in _PLACES]
_POSTURE_CHANGES = {"sit_down", "stand_up", "pick_up"}
_SCRIPTED_SHARE = {
    "wave": 0.3,
    "wave_both": 0.3,
    "clap": 0.35,
    "box": 0.35,
    "walk": 0.15,
    "run": 0.25,
}


@dataclass(frozen=True)
class RenderedClip:
    name: str
    frames: Picture  # [T, 240, 320]
    times: Floats  # [T] seconds from 0
    joints: NDArray[np.float32]  # [T, 15, 2] pixels, also outside the frame; NaN with no figure
    action: str | None
    active: Mask  # [T]
    absent: frozenset[str]
    performer: str


def render_corpus(data: Path, cache: Path, count: int, seed: int) -> list[RenderedClip]:
    """Renders the batches that `cache` lacks. Empty it after changing the renderer.

    Workers are spawned, so a calling script needs the `if __name__ == "__main__"` guard.
    """
    folder = cache / f"seed{seed}"
    folder.mkdir(parents=True, exist_ok=True)
    batches = range(-(-count // len(_BATCH)))
    missing = [batch for batch in batches if not _paths(folder, batch)[1].exists()]
    if missing:
        with ProcessPoolExecutor(
            min(len(missing), os.cpu_count() or 1), get_context("spawn")
        ) as pool:
            list(pool.map(partial(_write_batch, data, folder, seed), missing))
    return [clip for batch in batches for clip in _read_batch(folder, batch)][:count]


def render_clip(data: Path, seed: int, index: int) -> RenderedClip:
    rng = np.random.default_rng([seed, index])
    kind = _BATCH[index % len(_BATCH)]
    steps = np.arange(_FRAMES) / rng.choice([15, 12.5, 10], p=[0.7, 0.15, 0.15])
    if kind == "nobody":
        shot = shoot_nobody(rng, steps, _photos(data))
        joints, active = shot.joints.astype(np.float32), np.zeros(_FRAMES, bool)
        name = f"{index:05}/nobody"
        return RenderedClip(
            name, shot.frames, steps, joints, None, active, frozenset(ACTIONS), "nobody"
        )

    take = _choose_take(rng, data, kind, index)
    motion = _varied(rng, take)
    times, active = _cut(rng, motion, take, steps)
    framing = _framing(rng, take)
    sits = kind != "posture_change" and take.absent >= ON_FOOT and _stands_still(motion)
    if sits and rng.random() < (0.1 if framing is Framing.WHOLE else 0.35):
        motion = seated(rng, motion)
    shot = shoot(rng, motion, times, _yaw(rng, take.action, framing), framing, _photos(data))
    return RenderedClip(
        name=f"{index:05}/{take.name}",
        frames=shot.frames,
        times=times - times[0],
        joints=shot.joints.astype(np.float32),
        action=take.action,
        active=active,
        absent=take.absent,
        performer=take.performer,
    )


@cache
def _photos(data: Path) -> list[Path]:
    return sorted((data / "backgrounds").glob("*.jpg"))


@cache
def _takes(data: Path) -> dict[str, dict[str, list[Take]]]:
    """By kind of clip, then by data set."""
    groups: dict[str, dict[str, list[Take]]] = {}
    for take in load_takes(data):
        kind = take.action or ("posture_change" if take.label in _POSTURE_CHANGES else "other_take")
        groups.setdefault(kind, {}).setdefault(take.dataset, []).append(take)
    return groups


def _choose_take(rng: Random, data: Path, kind: str, index: int) -> Take:
    if kind == "everyday_script" or rng.random() < _SCRIPTED_SHARE.get(kind, 0):
        action = kind if kind in ACTIONS else None
        script = action or str(rng.choice(EVERYDAY, p=[0.55, 0.25, 0.2]))
        motion = scripted_motion(script, 3.0, rng)
        active = np.full(len(motion.joints), action is not None)
        absent = frozenset(ACTIONS) - {action}
        performer = f"scripted/{index}"
        return Take(
            f"scripted/{script}", "scripted", performer, script, motion, action, active, absent
        )
    datasets = list(_takes(data)[kind].values())
    # Nearly equal shares, but a set with two takes must not fill a quarter of the clips.
    weights = np.sqrt([min(len(takes), 100) for takes in datasets])
    takes = datasets[rng.choice(len(datasets), p=weights / weights.sum())]
    return takes[rng.integers(len(takes))]


def _varied(rng: Random, take: Take) -> Motion:
    motion = take.motion.mirrored() if rng.random() < 0.5 else take.motion
    if take.action is None:  # An open hand alone must not mean a wave.
        motion = replace(motion, grips=held(list(Grip)[rng.integers(len(Grip))]))
    if take.dataset == "scripted":
        return motion
    if take.action in ON_FOOT:  # A walk played much faster would be a run.
        return motion.faster(rng.uniform(0.88, 1.15))
    return motion.faster(rng.uniform(0.95 if take.action in ("wave", "clap") else 0.8, 1.3))


def _cut(rng: Random, motion: Motion, take: Take, steps: Floats) -> tuple[Floats, Mask]:
    """Times at which the action is under way or, with no action, at which something moves."""
    steps = steps[steps <= motion.seconds]
    windows = rng.uniform(0, motion.seconds - steps[-1], (12 if take.action else 3, 1)) + steps
    active = take.active[np.rint(windows * motion.fps).astype(int)]
    movement = [np.abs(np.diff(motion.at(times), axis=0)).sum() for times in windows]
    best = np.argmax(active.sum(axis=1) if take.action else movement)
    return windows[best], active[best]


def _stands_still(motion: Motion) -> bool:
    return bool(np.ptp(motion.joints[:, Joint.PELVIS], axis=0).max() < 0.2)


def _framing(rng: Random, take: Take) -> Framing:
    close = {"walk": 0.15, "run": 0.04}.get(take.action or "", 0.35)
    if rng.random() >= close:
        return Framing.WHOLE
    if take.action in ON_FOOT:
        return Framing.KNEES
    cuts = [Framing.KNEES, Framing.WAIST, Framing.CHEST]
    return cuts[rng.choice(3, p=[0.33, 0.42, 0.25])]


def _yaw(rng: Random, action: str | None, framing: Framing) -> float:
    frontal, all_round = np.clip(rng.normal(0, 30), -70, 70), rng.uniform(-180, 180)
    profile = rng.choice([-1, 1]) * rng.normal(85, 18)
    if action in ON_FOOT:
        shares = [0.05, 0.6, 0.35] if framing is Framing.WHOLE else [0.75, 0.25, 0]
    elif action is None:
        shares = [0.55, 0.35, 0.1]
    else:
        shares = {"box": [0.5, 0.05, 0.45], "clap": [0.96, 0, 0.04]}.get(action, [0.94, 0.06, 0])
    return float(np.radians(rng.choice([frontal, all_round, profile], p=shares)))


def _paths(folder: Path, batch: int) -> tuple[Path, Path]:
    return folder / f"{batch:04}.npy", folder / f"{batch:04}.json"


def _write_batch(data: Path, folder: Path, seed: int, batch: int) -> None:
    cv2.setNumThreads(1)
    clips = [render_clip(data, seed, batch * len(_BATCH) + i) for i in range(len(_BATCH))]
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
        }
        clips.append(RenderedClip(**label | arrays))
    return clips
