"""The standing and seated poses that scripted motions start from."""

from dataclasses import replace

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.body import ANKLE_HEIGHT, Body
from posecue.synthetic.geometry import (
    FORWARD,
    LEFT,
    UP,
    Random,
    bend,
    rotated,
    unit,
    vector,
    wander,
)
from posecue.synthetic.motion import ARMS, LEGS, SIDES, Motion, heading

BODY = Body()  # Scripts are written for this body, and retargeted like any other motion.
UPPER_BODY = [Joint.HEAD, Joint.NECK, *ARMS[0], *ARMS[1]]


def trunk(rng: Random, times: Floats) -> Floats:
    """An upright one, whose head sways a little."""
    tilt = vector(0.07 * wander(rng, times, 0.3), 1, 0.07 * wander(rng, times, 0.4))
    return upright_trunk(unit(tilt))


def upright_trunk(towards_head: Floats) -> Floats:
    """Facing +z with its pelvis at the origin; the limbs are still to be set."""
    joints = np.zeros((len(towards_head), len(Joint), 3))
    joints[:, Joint.NECK] = BODY.torso * UP
    joints[:, Joint.HEAD] = joints[:, Joint.NECK] + BODY.neck * towards_head
    for side, arm, leg in zip(SIDES, ARMS, LEGS, strict=True):
        joints[:, arm[0]] = vector(side * BODY.shoulder_width / 2, BODY.torso, 0)
        joints[:, leg[0]] = side * BODY.hip_width / 2 * LEFT
    return joints


def point_limb(
    joints: Floats, limb: tuple[Joint, Joint, Joint], upper: Floats, lower: Floats
) -> None:
    """Sets the directions of a limb's two bones."""
    bones = (BODY.upper_arm, BODY.forearm) if limb in ARMS else (BODY.thigh, BODY.shin)
    joints[:, limb[1]] = joints[:, limb[0]] + bones[0] * unit(upper)
    joints[:, limb[2]] = joints[:, limb[1]] + bones[1] * unit(lower)


def reach(joints: Floats, arm: int, wrist: Floats, elbow_out: float) -> None:
    """Puts the left (0) or right (1) wrist at a place given from the neck, with x outwards."""
    outwards = vector(SIDES[arm], 1, 1)
    shoulder, elbow, hand = ARMS[arm]
    joints[:, elbow], joints[:, hand] = bend(
        joints[:, shoulder],
        joints[:, Joint.NECK] + wrist * outwards,
        vector(elbow_out, -1, -0.35) * outwards,
        BODY.upper_arm,
        BODY.forearm,
    )


def hang_arms(rng: Random, joints: Floats, times: Floats) -> None:
    for side, arm in zip(SIDES, ARMS, strict=True):
        swing = 0.04 * wander(rng, times, 0.4)
        upper = vector(side * rng.uniform(0.13, 0.24), -1, swing - 0.04)
        lower = vector(side * rng.uniform(0.0, 0.14), -1, swing + rng.uniform(0.1, 0.4))
        point_limb(joints, arm, upper, lower)


def turn_upper_body(joints: Floats, axis: Floats, angle: Floats) -> None:
    joints[:, UPPER_BODY] = rotated(joints[:, UPPER_BODY], axis, angle[:, None, None])


def stand(rng: Random, joints: Floats, times: Floats) -> Floats:
    """Puts a posed trunk on two planted feet, swaying a little."""
    for axis in (LEFT, UP, FORWARD):
        turn_upper_body(joints, axis, rng.normal(0, 0.025) + 0.02 * wander(rng, times, 0.3))
    height = ANKLE_HEIGHT + BODY.thigh + BODY.shin - rng.uniform(0.004, 0.015)
    joints = joints + vector(0.015 * wander(rng, times, 0.25), height, 0)[:, None]
    width, stagger = rng.uniform(0.07, 0.19), rng.normal(0, 0.05)
    for side, (hip, knee, ankle) in zip(SIDES, LEGS, strict=True):
        foot = vector(side * width, ANKLE_HEIGHT, side * stagger - 0.02)
        joints[:, knee], joints[:, ankle] = bend(
            joints[:, hip], foot, FORWARD, BODY.thigh, BODY.shin
        )
    return joints


def seated(rng: Random, motion: Motion) -> Motion:
    """The same upper body on a chair."""
    joints = motion.turned(-heading(motion.joints)).joints
    joints -= joints[:, [Joint.PELVIS]]
    for side, leg in zip(SIDES, LEGS, strict=True):
        joints[:, leg[0]] = side * BODY.hip_width / 2 * LEFT
        thigh = vector(side * rng.uniform(0, 0.35), rng.uniform(-0.25, 0), 1)
        point_limb(joints, leg, thigh, vector(0, -1, rng.uniform(-0.3, 0.35)))
    return replace(motion, joints=joints)
