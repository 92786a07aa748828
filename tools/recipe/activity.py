"""Which frames of a take or clip really show its action, judged from the joints."""

from collections.abc import Callable

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint
from posecue.synthetic.motion import ANKLES, ELBOWS, HIPS, SHOULDERS, WRISTS
from posecue.training.actors import runs

from .one_offs import falling, sitting_down, standing_up
from .signals import RATE, bridged, extent, norm, windows

# Lengths below are in torsos, and speeds in torsos a second.
_LONGEST_HOLE = 0.5  # Seconds without joints that are still judged.


def active_frames(action: str, joints: Floats, times: Floats) -> Flags:
    """`joints` is [frames, 15, 2 or 3] with y up, in any unit; it may hold NaN."""
    if action not in _JUDGES:
        raise ValueError(f"cannot judge {action!r}, only {', '.join(_JUDGES)}")
    joints, times = np.asarray(joints, float), np.asarray(times, float)
    known = np.isfinite(joints[:, Joint.LEFT_SHOULDER :]).all(axis=(1, 2))
    if known.sum() < 3:
        return np.zeros(len(times), bool)
    seen = times[known]
    grid = np.arange(seen[0], seen[-1] + 1 / RATE, 1 / RATE)
    even = np.apply_along_axis(lambda track: np.interp(grid, seen, track), 0, joints[known])
    torso = norm(even[:, SHOULDERS].mean(axis=1) - even[:, HIPS].mean(axis=1))
    active = _JUDGES[action](even / max(np.median(torso), 1e-9))

    before = seen[np.maximum(np.searchsorted(seen, times, "right") - 1, 0)]
    after = seen[np.minimum(np.searchsorted(seen, times), len(seen) - 1)]
    judged = (before <= times) & (times <= after) & (after - before <= _LONGEST_HOLE)
    return judged & (np.interp(times, grid, active) >= 0.5)


def _waving_arm(joints: Floats, arm: int) -> Flags:
    wrist = joints[:, WRISTS[arm]] - joints[:, SHOULDERS[arm]]
    forearm_up = joints[:, WRISTS[arm], 1] > joints[:, ELBOWS[arm], 1] + 0.1
    raised = (wrist[:, 1] > 0) | (forearm_up & (wrist[:, 1] > -0.45))
    active = np.zeros(len(joints), bool)
    for stretch in runs(bridged(raised, 1.4)):
        # The wave itself begins once the hand first gets to the height at which it goes on.
        heights = wrist[stretch, 1]
        level = min(np.percentile(heights, 40), heights.max() - 0.15)
        up = np.flatnonzero(heights >= level - 0.05) + stretch.start
        active[up[0] : up[-1] + 1] = True
    return active & bridged(extent(wrist, 0.3) > 0.08, 0.5)


def _wave(joints: Floats) -> Flags:
    return max((_waving_arm(joints, arm) for arm in range(2)), key=np.count_nonzero)


def _wave_both(joints: Floats) -> Flags:
    return _waving_arm(joints, 0) & _waving_arm(joints, 1)


def _clap(joints: Floats) -> Flags:
    between = joints[:, WRISTS[0]] - joints[:, WRISTS[1]]
    gap = norm(between)
    raised = joints[:, WRISTS, 1].min(axis=1) > joints[:, HIPS, 1].mean(axis=1) + 0.25
    if not raised.any():
        return raised
    touching = raised & (gap < min(gap[raised].min() + 0.25, 0.9))
    clapping = windows(bridged(touching, 1.5), 0.12).max(axis=-1)
    return clapping & bridged(extent(between, 0.3) > 0.07, 0.5)


def _box(joints: Floats) -> Flags:
    wrists = joints[:, WRISTS] - joints[:, SHOULDERS]
    punching = (wrists[..., 1] > -0.55) & (extent(wrists, 0.15) > 0.2)
    # A hand that moves mostly up or down is being raised or lowered.
    level = extent(wrists[..., 1:2], 0.15) < 0.75 * extent(wrists, 0.15)
    return bridged((punching & level).max(axis=1), 0.9)


def _on_foot(joints: Floats, slowest: float) -> Flags:
    travelling = extent(joints[:, HIPS].mean(axis=1), 0.25) / 0.5 > slowest
    if joints.shape[-1] == 2:  # Someone coming towards the camera hardly moves in the picture.
        stepping = extent(joints[:, ANKLES[0]] - joints[:, ANKLES[1]], 0.25) / 0.5 > 0.7 * slowest
        travelling |= stepping
    active = bridged(travelling, 0.5)
    for stretch in runs(active):
        active[stretch] = stretch.stop - stretch.start >= 0.4 * RATE
    return active


_JUDGES: dict[str, Callable[[Floats], Flags]] = {
    "wave": _wave,
    "wave_both": _wave_both,
    "clap": _clap,
    "box": _box,
    "walk": lambda joints: _on_foot(joints, 0.7),
    "run": lambda joints: _on_foot(joints, 1.4),
    "sit_down": sitting_down,
    "stand_up": standing_up,
    "fall": falling,
}
