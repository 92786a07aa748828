"""Everything about a rendered clip but the filming: who moves how, when, and seen from where."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint
from posecue.synthetic.framing import Framing
from posecue.synthetic.geometry import Random, length
from posecue.synthetic.motion import Grip, Motion, held
from posecue.synthetic.posing import seated
from posecue.synthetic.scripts import CHORES, EVERYDAY, scripted_motion

from .mocap import ON_FOOT, ONE_OFF, Take
from .takes import choose_take

SHORT_CLIP = (1.6, 2.4)  # Seconds, where nothing has a beginning and an end.

_RATES = (7.5, 10, 12.5, 15)
# Long clips get the low rates more often, to save frames.
_LONG_CLIP_RATES, _SHORT_CLIP_RATES = (0.1, 0.58, 0.19, 0.13), (0.05, 0.37, 0.28, 0.3)
_ONSET_SHARE = 0.38  # Of repeating actions. Some takes have no rest, which leaves about a third.
_COMPANY_SHARE = 0.1
_POSTURES = (*ONE_OFF, "look_alike")
_CLOSE_SHARE = {"walk": 0.25, "run": 0.04, "fall": 0.05, "look_alike": 0.12}
_CLOSE_SHARE |= {"sit_down": 0.2, "stand_up": 0.2}
# Shares of views from the front, from anywhere and from the side.
_VIEWS = {
    "wave": (0.68, 0.24, 0.08),
    "wave_both": (0.72, 0.28, 0.0),
    "clap": (0.78, 0.0, 0.22),
    "box": (0.45, 0.13, 0.42),
    "run": (0.05, 0.6, 0.35),
    "walk": (0.05, 0.7, 0.25),
    **dict.fromkeys(_POSTURES, (0.2, 0.7, 0.1)),
}


@dataclass(frozen=True)
class Plan:
    take: Take
    motion: Motion  # The take's, frame for frame, but perhaps mirrored, seated or faster.
    times: Floats
    yaw: float
    framing: Framing
    company: list[Motion]

    def during(self, frames: Flags) -> Flags:
        """A mask over the take's frames, at the clip's times."""
        return _sampled(frames, self.motion, self.times)


def plan_clip(rng: Random, data: Path, kind: str, index: int) -> Plan:
    take = choose_take(rng, data, kind, index)
    motion = _varied(rng, take)
    if kind in ONE_OFF:
        times = _round_one_off(rng, motion, take)
    elif take.action:
        times = _of_repeating(rng, motion, take)
    else:
        times = _of_movement(rng, motion, long=kind == "look_alike")
    framing = _framing(rng, kind)
    sits = kind not in _POSTURES and take.absent >= ON_FOOT and _stands_still(motion)
    at_a_desk = take.label == "type"
    if sits and (at_a_desk or rng.random() < (0.2 if framing is Framing.WHOLE else 0.4)):
        motion = seated(rng, motion)
    company = _company(rng, kind, times[-1]) if rng.random() < _COMPANY_SHARE else []
    return Plan(take, motion, times, _yaw(rng, kind, framing), framing, company)


def frame_times(rng: Random, seconds: float, long: bool = False) -> Floats:
    rate = rng.choice(_RATES, p=_LONG_CLIP_RATES if long else _SHORT_CLIP_RATES)
    return np.arange(max(int(seconds * rate), 1) + 1) / rate


def _varied(rng: Random, take: Take) -> Motion:
    motion = take.motion.mirrored() if rng.random() < 0.5 else take.motion
    if take.action is None or take.action in ONE_OFF:  # An open hand alone must not mean a wave.
        motion = replace(motion, grips=held(list(Grip)[rng.integers(len(Grip))]))
    if take.dataset == "scripted":
        return motion
    if take.action in ON_FOOT:  # A walk played much faster would be a run.
        return motion.faster(rng.uniform(0.85, 1.15))
    return motion.faster(rng.uniform(0.95 if take.action in ("wave", "clap") else 0.8, 1.3))


def _sampled(frames: Flags, motion: Motion, times: Floats) -> Flags:
    return frames[np.clip(np.rint(times * motion.fps).astype(int), 0, len(frames) - 1)]


def _round_one_off(rng: Random, motion: Motion, take: Take) -> Floats:
    """A take that is cut close holds its first or last pose, but only briefly."""
    start, end = motion.times[take.active][[0, -1]]
    first = max(start - rng.triangular(0.4, 1.1, 1.2), min(-0.2, start - 0.4))
    last = min(end + rng.uniform(0.45, 1.0), motion.seconds + 0.35, first + 3.6)
    return first + frame_times(rng, last - first, long=True)


def _of_repeating(rng: Random, motion: Motion, take: Take) -> Floats:
    steps = frame_times(rng, min(rng.triangular(1.6, 1.9, 2.6), max(motion.seconds, 0.8)))
    onset = motion.times[take.active][0]
    if onset > 0.35 and rng.random() < _ONSET_SHARE:
        times = min(max(onset - rng.uniform(0.6, 1.15), 0), motion.seconds - steps[-1]) + steps
        if _sampled(take.active, motion, times).mean() > 0.25:
            return times
    windows = _windows(rng, motion, steps, 12)
    windows[-1] = min(onset, max(motion.seconds - steps[-1], 0)) + steps  # In case all miss.
    return windows[_sampled(take.active, motion, windows).sum(axis=1).argmax()]


def _of_movement(rng: Random, motion: Motion, long: bool) -> Floats:
    """Of a few stretches, the one in which most moves, or the head most rises and sinks."""
    seconds = rng.uniform(2.4, 3.3) if long else rng.uniform(*SHORT_CLIP)
    steps = frame_times(rng, min(seconds, max(motion.seconds, 0.8)), long)
    windows = _windows(rng, motion, steps, 3)
    movement = np.array([np.abs(np.diff(motion.at(times), axis=0)) for times in windows])
    telling = movement[:, :, Joint.HEAD, 1] if long else length(movement).sum(axis=(2, 3))
    return windows[telling.sum(axis=1).argmax()]


def _windows(rng: Random, motion: Motion, steps: Floats, count: int) -> Floats:
    return rng.uniform(0, max(motion.seconds - steps[-1], 0), (count, 1)) + steps


def _stands_still(motion: Motion) -> bool:
    return bool(np.ptp(motion.joints[:, Joint.PELVIS], axis=0).max() < 0.2)


def _company(rng: Random, kind: str, seconds: float) -> list[Motion]:
    """Nobody does an action but those who walk or run with the actor."""
    company = []
    for _ in range(1 + (rng.random() < 0.25)):
        joins = kind in ON_FOOT and rng.random() < 0.7
        script = kind if joins else str(rng.choice([*EVERYDAY, *CHORES]))
        motion = scripted_motion(script, max(seconds, 1), rng)
        company.append(seated(rng, motion) if not joins and rng.random() < 0.25 else motion)
    return company


def _framing(rng: Random, kind: str) -> Framing:
    if rng.random() >= _CLOSE_SHARE.get(kind, 0.35):
        return Framing.WHOLE
    if kind in ("run", "fall"):
        return Framing.KNEES
    shares = [0.6, 0.4, 0] if kind in ("walk", *_POSTURES) else [0.33, 0.42, 0.25]
    return [Framing.KNEES, Framing.WAIST, Framing.CHEST][rng.choice(3, p=shares)]


def _yaw(rng: Random, kind: str, framing: Framing) -> float:
    close = framing is not Framing.WHOLE
    if kind in ON_FOOT and rng.random() < (0.7 if close else 0.2):  # Straight here, or away.
        return float(np.radians(rng.normal(0, 12) + 180 * (rng.random() < 0.4)))
    frontal, all_round = np.clip(rng.normal(0, 30), -70, 70), rng.uniform(-180, 180)
    profile = rng.choice([-1, 1]) * rng.normal(75 if kind == "clap" else 85, 18)
    shares = _VIEWS.get(kind, (0.55, 0.35, 0.1))
    return float(np.radians(rng.choice([frontal, all_round, profile], p=shares)))
