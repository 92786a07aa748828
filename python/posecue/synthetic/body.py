"""Body shapes, and fitting any skeleton's motion to one."""

from dataclasses import dataclass, replace

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.geometry import UP, Random, bend, dot, ease, length, unit
from posecue.synthetic.motion import (
    ANKLES,
    ARMS,
    HIPS,
    LEGS,
    SHOULDERS,
    SIDES,
    SPINE,
    WRISTS,
    Motion,
    body_axes,
)

HEIGHT = 1.72  # Of every body, roughly: only proportions show in a picture.
ANKLE_HEIGHT = 0.08
_TRUNK_CLEARANCE, _LIMB_CLEARANCE = 0.09, 0.03  # Metres of flesh between a joint and the floor.


@dataclass(frozen=True)
class Body:
    """Metres between joints, which sit where COCO puts them, and factors for the flesh.

    The neck lies between the shoulders, the pelvis between the hips, the head between the ears.
    """

    torso: float = 0.51
    neck: float = 0.205
    shoulder_width: float = 0.34
    hip_width: float = 0.19
    upper_arm: float = 0.28
    forearm: float = 0.25
    thigh: float = 0.41
    shin: float = 0.40
    girth: float = 1.0
    belly: float = 1.0
    head: float = 1.0

    @staticmethod
    def random(rng: Random) -> "Body":
        usual = Body()
        arms, legs = rng.uniform(0.92, 1.06), rng.uniform(0.9, 1.06)
        girth = rng.triangular(0.84, 0.98, 1.3)
        return Body(
            torso=usual.torso * rng.uniform(0.93, 1.06),
            neck=usual.neck * rng.uniform(0.88, 1.1),
            shoulder_width=usual.shoulder_width * rng.uniform(0.9, 1.08) * girth**0.4,
            hip_width=usual.hip_width * rng.uniform(0.9, 1.1) * girth**0.5,
            upper_arm=usual.upper_arm * arms,
            forearm=usual.forearm * arms,
            thigh=usual.thigh * legs,
            shin=usual.shin * legs,
            girth=girth,
            belly=rng.uniform(0.9, 1.12) * girth**0.4,
            head=rng.uniform(0.94, 1.12),
        )


def retarget(motion: Motion, body: Body) -> Motion:
    """The same bone directions with the body's lengths, on the floor at y = 0."""
    source = motion.joints
    joints = np.empty_like(source)
    left, up, forward = body_axes(source, SHOULDERS)
    stride = (body.thigh + body.shin) / _limb_length(source, LEGS)
    pelvis = joints[:, Joint.PELVIS] = source[:, HIPS].mean(axis=1) * stride
    neck = joints[:, Joint.NECK] = pelvis + body.torso * up

    # Skeletons disagree on where the head is, so only its movement is kept.
    nod = unit(source[:, Joint.HEAD] - source[:, SHOULDERS].mean(axis=1))
    nod += (0.12 - np.median(dot(nod, forward))) * forward
    joints[:, Joint.HEAD] = neck + body.neck * unit(nod)

    def extend(limb: tuple[Joint, Joint, Joint], bones: tuple[float, float]) -> None:
        for parent, child, bone in zip(limb[:2], limb[1:], bones, strict=True):
            joints[:, child] = joints[:, parent] + bone * unit(source[:, child] - source[:, parent])

    hip_left = body_axes(source, HIPS)[0]
    for side, arm, leg in zip(SIDES, ARMS, LEGS, strict=True):
        # A shoulder rises and moves in under a raised arm.
        shrug = ease(dot(unit(source[:, arm[1]] - source[:, arm[0]]), up), -0.4, 1.0)
        out = body.shoulder_width / 2 - 0.025 * shrug
        joints[:, arm[0]] = neck + side * out * left + 0.045 * shrug * up
        joints[:, leg[0]] = pelvis + side * body.hip_width / 2 * hip_left
        extend(arm, (body.upper_arm, body.forearm))
        extend(leg, (body.thigh, body.shin))
    joints[:, Joint.NECK] = joints[:, SHOULDERS].mean(axis=1)
    _keep_hands_together(source, joints, body)

    return replace(motion, joints=_grounded(joints))


def _grounded(joints: Floats) -> Floats:
    """Feet show where the floor is only while they are under the body, so not on a bed."""
    feet = joints[:, ANKLES, 1].min(axis=1)
    rise = joints[:, Joint.PELVIS, 1] - feet
    if (on_feet := rise > 0.25).any():
        floor = np.percentile(feet[on_feet], 20) - ANKLE_HEIGHT
    else:  # A body that lies throughout keeps its height, if a bed could explain it.
        lowest = joints[..., 1].min()
        floor = 0.0 if 0 < lowest < 0.8 else lowest - _LIMB_CLEARANCE
    joints = joints - floor * UP
    trunk = joints[:, SPINE, 1].min(axis=1)
    joints[..., 1] += np.maximum(_TRUNK_CLEARANCE - trunk, 0)[:, None]
    down = joints[:, Joint.PELVIS, 1] < 0.5
    joints[down, :, 1] = np.maximum(joints[down, :, 1], _LIMB_CLEARANCE)
    return joints


def _limb_length(joints: Floats, limbs: tuple[tuple[Joint, Joint, Joint], ...]) -> float:
    bones = np.diff(joints[:, np.array(limbs)], axis=2)
    return float(np.median(length(bones).sum(axis=2)))


def _keep_hands_together(source: Floats, joints: Floats, body: Body) -> None:
    """Other shoulders would make clapping hands miss or cross."""
    scale = (body.upper_arm + body.forearm) / _limb_length(source, ARMS)
    wanted = (source[:, WRISTS[0]] - source[:, WRISTS[1]]) * scale
    error = wanted - (joints[:, WRISTS[0]] - joints[:, WRISTS[1]])
    shift = error / 2 * (1 - ease(length(wanted), 0.15, 0.6))
    for side, arm in zip(SIDES, ARMS, strict=True):
        shoulder, elbow, wrist = (joints[:, joint] for joint in arm)
        hint = elbow - (shoulder + wrist) / 2 - 0.002 * UP
        joints[:, arm[1]], joints[:, arm[2]] = bend(
            shoulder, wrist + side * shift, hint, body.upper_arm, body.forearm
        )
