"""The fifteen joints that rendered figures and annotations share."""

from enum import IntEnum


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
