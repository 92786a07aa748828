"""Turns a whole body's angles into joints that rest on the floor or a seat."""

from collections.abc import Mapping

import numpy as np
from scipy.ndimage import gaussian_filter1d

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.body import ANKLE_HEIGHT
from posecue.synthetic.geometry import (
    FORWARD,
    LEFT,
    LEVEL,
    UP,
    bend,
    ease,
    length,
    mix,
    rotated,
    unit,
    vector,
)
from posecue.synthetic.motion import ANKLES, ARMS, HIPS, KNEES, LEGS, SHOULDERS, SIDES, SPINE
from posecue.synthetic.posing import BODY, point_limb, turn_upper_body, upright_trunk

FPS = 60.0

# Degrees for the left and right limb. A bone's angle is ahead of straight down, whatever the
# trunk does; `splay` and `spread` move legs and arms outwards.
LIMBS = ("thigh", "shin", "splay", "arm", "forearm", "spread")
# Degrees by which the trunk bends forward, bends right and twists left, and the head drops.
TRUNK = ("lean", "side", "twist", "nod")
# Degrees by which the whole body rolls about its spine, topples to its right and turns left.
WHOLE = ("roll", "topple", "turn")
# The metres below which a seat stops the pelvis, the metres off the ground, the metres a second
# of sliding forward, and how far (0 to 1) the hands rest on the thighs.
SUPPORT = ("seat", "air", "slide", "lap")

Angles = Mapping[str, Floats]  # [frames, 2] for limbs, else [frames].

_FLESH = np.full(len(Joint), 0.05)  # Metres between a joint and what it lies on.
_FLESH[[*SPINE, *HIPS]] = 0.11
_FLESH[ANKLES] = ANKLE_HEIGHT
_CORE = [*SPINE, *HIPS, *SHOULDERS]


def posed(angles: Angles) -> Floats:
    """Joints with the pelvis at the origin."""
    turns = {name: np.radians(angles[name]) for name in (*LIMBS, *TRUNK, *WHOLE)}
    nod = turns["nod"]
    joints = upright_trunk(vector(0, np.cos(nod), np.sin(nod)))
    for axis, name in ((UP, "twist"), (FORWARD, "side"), (LEFT, "lean")):
        turn_upper_body(joints, axis, turns[name])
    for i, (side, arm, leg) in enumerate(zip(SIDES, ARMS, LEGS, strict=True)):
        thigh, shin, splay, upper, lower, spread = (turns[name][:, i] for name in LIMBS)
        point_limb(joints, leg, _bone(thigh, side * splay), _bone(shin, side * splay / 3))
        point_limb(joints, arm, _bone(upper, side * spread), _bone(lower, side * spread * 0.6))
        lap = mix(joints[:, leg[0]], joints[:, leg[1]], 0.7) + 0.08 * UP
        wrist = mix(joints[:, arm[2]], lap, angles["lap"][:, None])
        _reach(joints, arm, wrist, vector(side * 0.03, 0, -0.03) * angles["lap"][:, None])
    spine = unit(joints[:, [Joint.NECK]])
    for around, name in ((spine, "roll"), (FORWARD, "topple"), (UP, "turn")):
        joints = rotated(joints, around, turns[name][:, None, None])
    return joints


def pelvis_path(joints: Floats, angles: Angles) -> Floats:
    """Where posed joints must be for the parts that bear their weight not to sink or skid."""
    needed = _FLESH - joints[..., 1]
    on_legs = needed[:, KNEES + ANKLES].max(axis=1)
    on_legs -= 0.16 * (1 - ease(on_legs, 0.15, 0.45))  # Legs that lie flat lift nobody.
    on_core = np.maximum(needed[:, _CORE].max(axis=1), angles["seat"])
    height = np.maximum(on_legs, on_core)

    bearing = [*KNEES, *ANKLES, Joint.PELVIS]
    gaps = height[:, None] - needed[:, bearing]
    gaps[:, -1] = height - on_core - 0.08
    weights = np.exp(-(gaps - gaps.min(axis=1, keepdims=True)) / 0.04)
    weights /= weights.sum(axis=1, keepdims=True)
    skid = (np.gradient(joints[:, bearing], axis=0) * weights[..., None]).sum(axis=1)
    turn = np.radians(angles["turn"])
    steps = vector(np.sin(turn), 0, np.cos(turn)) * angles["slide"][:, None] / FPS - skid * LEVEL
    ground = np.cumsum(gaussian_filter1d(steps, 3, axis=0, mode="nearest"), axis=0)
    return ground + vector(0, gaussian_filter1d(height, 1, mode="nearest") + angles["air"], 0)


def rest_limbs(joints: Floats, seat: Floats) -> None:
    """Lifts limbs out of the floor, and arms out of the bed that the trunk lies on."""
    lying = 1 - ease(joints[:, Joint.NECK, 1] - joints[:, Joint.PELVIS, 1], 0.1, 0.3)
    bed = np.maximum(seat - 0.11, 0) * lying
    for arm in ARMS:
        wrist = joints[:, arm[2]].copy()
        wrist[:, 1] = np.maximum(wrist[:, 1], bed + 0.05)
        sunk = wrist[:, 1:2] - joints[:, arm[2], 1:2]
        outwards = unit(joints[:, arm[0]] - joints[:, Joint.NECK])
        spine = unit(joints[:, Joint.NECK] - joints[:, Joint.PELVIS])
        _reach(joints, arm, wrist, sunk * (outwards - spine + 0.5 * UP))
    for limb in (*ARMS, *LEGS):
        bones = np.diff(joints[:, list(limb)], axis=1)
        for i, (parent, child) in enumerate((limb[:2], limb[1:])):
            bone, size = bones[:, i], length(bones[:, i])
            lowest = 0.045 + (bed if limb in ARMS else 0) - joints[:, parent, 1]
            rise = np.minimum(np.maximum(bone[:, 1], lowest)[:, None], size)
            level = unit(bone * LEVEL) * np.sqrt(size**2 - np.minimum(rise**2, size**2))
            joints[:, child] = joints[:, parent] + level + rise * UP


def _bone(ahead: Floats, out: Floats) -> Floats:
    return vector(np.sin(out), -np.cos(ahead) * np.cos(out), np.sin(ahead) * np.cos(out))


def _reach(joints: Floats, arm: tuple[Joint, Joint, Joint], wrist: Floats, nudge: Floats) -> None:
    """Moves a wrist; the elbow points as it did, plus `nudge`."""
    shoulder, elbow, hand = (joints[:, joint] for joint in arm)
    hint = elbow - mix(shoulder, hand, BODY.upper_arm / (BODY.upper_arm + BODY.forearm)) + nudge
    joints[:, arm[1]], joints[:, arm[2]] = bend(shoulder, wrist, hint, BODY.upper_arm, BODY.forearm)
