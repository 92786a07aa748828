"""The fifteen joints that rendered figures and annotations share."""

from enum import IntEnum

import numpy as np

from posecue.arrays import Floats


class Joint(IntEnum):
    """A joint's place along the joint axis of an array. Left and right are the person's own."""

    HEAD = 0
    NECK = 1
    PELVIS = 2
    LEFT_SHOULDER = 3
    LEFT_ELBOW = 4
    LEFT_WRIST = 5
    RIGHT_SHOULDER = 6
    RIGHT_ELBOW = 7
    RIGHT_WRIST = 8
    LEFT_HIP = 9
    LEFT_KNEE = 10
    LEFT_ANKLE = 11
    RIGHT_HIP = 12
    RIGHT_KNEE = 13
    RIGHT_ANKLE = 14


# The COCO keypoints whose mean is each joint. The head lies between the ears.
_COCO_POINTS = (
    (3, 4),
    (5, 6),
    (11, 12),
    *((k,) for k in (5, 7, 9, 6, 8, 10, 11, 13, 15, 12, 14, 16)),
)


def joints_from_coco(points: Floats) -> Floats:
    """[..., 17, axes] to [..., 15, axes]."""
    return np.stack([points[..., list(own), :].mean(axis=-2) for own in _COCO_POINTS], axis=-2)
