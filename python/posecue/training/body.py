"""Parts and pose descriptions that follow from an actor's joints.

Left and right are the picture's, as a template cannot tell a front view from a back view.
"""

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.training.actors import Actor

_ARMS = np.arange(Joint.LEFT_SHOULDER, Joint.LEFT_HIP).reshape(2, 3)
_LEGS = np.arange(Joint.LEFT_HIP, len(Joint)).reshape(2, 3)
_MIRRORED_JOINTS = np.r_[: Joint.LEFT_SHOULDER, _ARMS[::-1].ravel(), _LEGS[::-1].ravel()]

# A part's centre lies a share of the way from one joint to another.
PARTS = {
    "head": (Joint.HEAD, Joint.NECK, 0.15),
    "left_hand": (Joint.LEFT_WRIST, Joint.LEFT_ELBOW, 0.0),
    "right_hand": (Joint.RIGHT_WRIST, Joint.RIGHT_ELBOW, 0.0),
    "left_elbow": (Joint.LEFT_ELBOW, Joint.LEFT_WRIST, 0.0),
    "right_elbow": (Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, 0.0),
    "left_foot": (Joint.LEFT_ANKLE, Joint.LEFT_KNEE, 0.15),
    "right_foot": (Joint.RIGHT_ANKLE, Joint.RIGHT_KNEE, 0.15),
}


def mirrored_name(part: str) -> str:
    side, _, limb = part.partition("_") if part in PARTS else ("", "", "")
    other = {"left": "right", "right": "left"}.get(side)
    return f"{other}_{limb}" if other else part


def mirrored_joints(joints: Floats) -> Floats:
    """For positions about the neck, or velocities."""
    return joints[..., _MIRRORED_JOINTS, :] * (-1, 1)


def by_side(values: Floats, joints: Floats) -> Floats:
    """Swaps each pair of limbs in `values` where `joints` has the left one on the right."""
    ordered = values.copy()
    for left, right in (_ARMS, _LEGS):
        crossed = np.flatnonzero(np.nansum(joints[:, left, 0] - joints[:, right, 0], axis=1) > 0)
        ordered[np.ix_(crossed, np.r_[left, right])] = values[np.ix_(crossed, np.r_[right, left])]
    return ordered


def centres(actor: Actor, names: tuple[str, ...]) -> Floats:
    """[frame, part, x and y] for body parts and objects. A latent part's is NaN."""
    joints = by_side(actor.joints, actor.joints)
    result = np.full((len(joints), len(names), 2), np.nan)
    for index, name in enumerate(names):
        if name in PARTS:
            start, end, share = PARTS[name]
            offset = np.nan_to_num(joints[:, end] - joints[:, start])
            result[:, index] = joints[:, start] + share * offset
        elif name in actor.objects:
            result[:, index] = actor.objects[name]
    return result


def posture(actor: Actor, times: Floats) -> tuple[Floats, Floats]:
    """Each frame's joints about the neck, and their velocities over the snippet, in torsos."""
    torso = actor.torso[:, None, None]
    before = np.maximum(np.arange(len(times)) - 2, 0)
    seconds = np.maximum(times - times[before], 1e-3)[:, None, None]
    velocity = (actor.joints - actor.joints[before]) / seconds / torso
    around_neck = (actor.joints - actor.neck[:, None]) / torso
    return by_side(around_neck, actor.joints), by_side(velocity, actor.joints)


def telling_parts(liveliness: Floats) -> tuple[str, ...]:
    """The hands and feet, or hands and elbows where the feet stand still, and then the head."""
    lively_feet = liveliness[Joint.LEFT_ANKLE] > liveliness[Joint.LEFT_ELBOW]
    limbs = ("foot", "hand") if lively_feet else ("hand", "elbow")
    return (*(f"{side}_{limb}" for limb in limbs for side in ("left", "right")), "head")
