"""Whole-body movements, written as poses to pass through."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.ndimage import gaussian_filter1d

from posecue.arrays import Floats
from posecue.synthetic.gaits import WALK, arm_ahead
from posecue.synthetic.geometry import Random, ease, mix, wander
from posecue.synthetic.motion import Motion
from posecue.synthetic.rig import FPS, LIMBS, SUPPORT, TRUNK, WHOLE, pelvis_path, posed, rest_limbs

# What changes, by the names in `rig`; a pair is left and right. Besides, `stride` is the length of
# walking steps as a share of the usual, and `tread` how far feet lift without going anywhere.
Pose = Mapping[str, float | tuple[float, float] | Floats]
Pace = Callable[[Floats], Floats]  # From the share of the time to the share of the way.
Span = tuple[float, float]

_NAMES = (*LIMBS, *TRUNK, *WHOLE, *SUPPORT, "stride", "tread")
# Degrees by which an angle misses what a pose asks for.
_SCATTER = {"thigh": 2, "shin": 2, "splay": 2, "arm": 7, "forearm": 10, "spread": 4, "nod": 6}
_RESTLESS = {"lean": 1.3, "side": 1.0, "twist": 3.0, "nod": 4.0}

UPRIGHT: Pose = {
    **{"thigh": 2, "shin": -2, "splay": 4, "arm": 0, "forearm": 18, "spread": 11},
    **dict.fromkeys(("lean", "side", "twist", "nod", "roll", "topple", "lap"), 0),
}


@dataclass(frozen=True)
class Episode:
    """One movement, with over a second of what comes before and after it."""

    motion: Motion
    span: Span
    resembles: Mapping[str, Span]  # When other actions happen, or something too like them.


def gently(share: Floats) -> Floats:
    return mix(share, ease(share, 0, 1), 0.65)


def steadily(share: Floats) -> Floats:
    return share


class Choreography:
    def __init__(self, rng: Random, pose: Pose = UPRIGHT) -> None:
        self.rng = rng
        self.cadence = rng.uniform(0.72, 1.0)  # Strides a second.
        self._frames = [self._changed(np.zeros((len(_NAMES), 2)), {**UPRIGHT, **pose}, 0.7)]
        self._spans: dict[str | None, Span] = {}

    @property
    def now(self) -> float:
        return (len(self._frames) - 1) / FPS

    def current(self, name: str) -> Floats:
        """Left and right, which are equal for what is no limb."""
        return self._frames[-1][_NAMES.index(name)]

    def hold(self, seconds: float) -> None:
        self._frames += [self._frames[-1]] * round(seconds * FPS)

    def move(self, seconds: float, *poses: Pose, pace: Pace = gently, scatter: float = 1) -> None:
        """Passes through the poses without stopping."""
        keys = [self._frames[-1]]
        for pose in poses:
            keys.append(self._changed(keys[-1], pose, scatter))
        shares = np.linspace(0, 1, max(round(seconds * FPS), 1) + 1)[1:]
        self._frames += list(PchipInterpolator(np.linspace(0, 1, len(keys)), keys)(pace(shares)))

    @contextmanager
    def doing(self, *actions: str | None) -> Iterator[None]:
        """Notes when something happens. With no names, it is the episode's own movement."""
        start = self.now
        yield
        for action in actions or (None,):
            self._spans[action] = (self._spans.get(action, (start,))[0], self.now)

    def episode(self) -> Episode:
        """Holds the last pose for a while. Half of all episodes are mirrored."""
        self.hold(max(self._spans[None][1] + 1.3 - self.now, 0))
        angles = self._angles()
        path_angles = {**angles, "slide": angles["slide"] + self._speed(angles["stride"])}
        path = pelvis_path(posed(angles), path_angles)
        path[:, 1] -= self._add_steps(angles)
        joints = posed(angles) + path[:, None]
        rest_limbs(joints, angles["seat"])
        motion = Motion(joints, FPS)
        resembles = {action: span for action, span in self._spans.items() if action}
        mirror = self.rng.random() < 0.5
        return Episode(motion.mirrored() if mirror else motion, self._spans[None], resembles)

    def _changed(self, angles: Floats, pose: Pose, scatter: float) -> Floats:
        angles = angles.copy()
        for name, value in pose.items():
            miss = self.rng.normal(0, scatter * _SCATTER.get(name, 0), 2 if name in LIMBS else 1)
            angles[_NAMES.index(name)] = np.add(value, miss)
        return angles

    def _angles(self) -> dict[str, Floats]:
        frames = gaussian_filter1d(np.array(self._frames), 1.8, axis=0, mode="nearest")
        times = np.arange(len(frames)) / FPS
        angles = {
            name: frames[:, i] if name in LIMBS else frames[:, i, 0]
            for i, name in enumerate(_NAMES)
        }
        for side in range(2):  # Arms never move quite in time with the trunk or each other.
            late = times - self.rng.uniform(-0.04, 0.1)
            for name in ("arm", "forearm", "spread"):
                angles[name][:, side] = np.interp(late, times, angles[name][:, side])
        unrest = self.rng.uniform(0.3, 1.5)
        for name, degrees in _RESTLESS.items():
            angles[name] += unrest * degrees * wander(self.rng, times, 0.35)
        return angles

    def _speed(self, stride: Floats) -> Floats:
        return stride * WALK.stride * self.cadence

    def _add_steps(self, angles: dict[str, Floats]) -> Floats:
        """Lays a walk over the angles, and returns the metres by which it lowers the pelvis."""
        stride = angles["stride"][:, None]
        lift = np.maximum(np.minimum(1.8 * stride, 0.6 + 0.4 * stride), angles["tread"][:, None])
        times = np.arange(len(stride)) / FPS
        cycle = self.cadence * times + self.rng.random() + 0.03 * wander(self.rng, times, 0.4)
        own = cycle[:, None] + [0, 0.5]
        thigh, knee = WALK.leg(own)
        knee = lift * knee
        thigh = stride * thigh + 0.45 * np.maximum(1 - stride, 0) * knee
        swing = self.rng.uniform(2, 24) * stride * arm_ahead(own)
        angles["thigh"] += thigh
        angles["shin"] += thigh - knee
        angles["splay"] *= 1 - np.minimum(stride, 1)
        angles["arm"] += swing
        angles["forearm"] += 1.4 * swing
        angles["twist"] -= 0.3 * swing[:, 0]
        angles["side"] += 1.5 * lift[:, 0] * np.sin(2 * np.pi * cycle)
        return WALK.dip(cycle, stride[:, 0])
