"""Finds places on the floor for the figures that share a shot with the actor."""

from collections.abc import Sequence

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.camera import Camera
from posecue.synthetic.geometry import LEVEL, UP, Random, bearing, cross, length, unit
from posecue.synthetic.motion import SPINE, Motion

_ATTEMPTS = 25
_TRAVEL = 0.9  # Metres that a figure must cover to count as going somewhere.


def placed(
    rng: Random, motion: Motion, times: Floats, camera: Camera, others: Sequence[Floats]
) -> Motion:
    """`others` are the joints at `times` of those already there, the actor first."""
    motion = _playing_during(motion, times)
    motion = motion.moved(-motion.at(times)[:, Joint.PELVIS].mean(axis=0) * LEVEL)
    own = Motion(motion.at(times), 1.0)
    way, actors_way = _way(own.joints), _way(others[0])
    paired = min(length(way), length(actors_way)) > _TRAVEL and rng.random() < 0.55
    centre = others[0][:, Joint.PELVIS].mean(axis=0) * LEVEL
    right = unit(camera.axes[0] * LEVEL)
    away = cross(UP, right)
    options = []
    for _ in range(_ATTEMPTS):
        side = rng.choice([-1, 1])
        if paired:
            turn = bearing(actors_way) - bearing(way)
            ahead = unit(actors_way)
            offset = side * rng.uniform(0.55, 1.1) * cross(UP, ahead) + rng.normal(0, 0.45) * ahead
        else:
            turn = rng.uniform(-np.pi, np.pi)
            offset = side * rng.uniform(0.3, 2.0) * right + rng.triangular(-1.2, 0.3, 3) * away
        joints = own.turned(turn).moved(centre + offset).joints
        options.append((_fault(joints, camera, others), turn, centre + offset))
        if options[-1][0] == 0:
            break
    _, turn, place = min(options, key=lambda option: option[0])
    return motion.turned(turn).moved(place)


def _playing_during(motion: Motion, times: Floats) -> Motion:
    """A motion that would be over too soon starts later, or its figure would freeze."""
    return motion.delayed(max(int(min(times[-1] - motion.seconds, times[0]) * motion.fps), 0))


def _way(joints: Floats) -> Floats:
    return (joints[-1, Joint.PELVIS] - joints[0, Joint.PELVIS]) * LEVEL


def _fault(joints: Floats, camera: Camera, others: Sequence[Floats]) -> float:
    """Zero for a place in view that touches nobody and hides the actor only in passing."""
    gaps = [length((joints[:, SPINE, None] - other[:, None]) * LEVEL).min() for other in others]
    touching = max(0.3 - min(gaps), 0)
    too_near = max(0.7 - camera.local(joints)[..., 2].min(), 0)

    pixels, actor = camera.project(joints), camera.project(others[0][:, SPINE])
    margin = 0.12 * camera.focal / np.maximum(camera.local(joints[:, SPINE[1:2]])[..., 2:], 0.3)
    low, high = pixels.min(axis=1, keepdims=True), pixels.max(axis=1, keepdims=True)
    covered = ((actor > low - margin) & (actor < high + margin))[..., :2].all(axis=-1)
    behind = covered & (actor[..., 2] > pixels[:, [Joint.PELVIS], 2])
    neck = pixels[:, Joint.NECK, :2]
    seen = ((neck > 0) & (neck < (camera.width, camera.height))).all(axis=1).mean()
    hiding = max(behind.any(axis=1).mean() - 0.25, 0)
    return float(10 * (touching + too_near) + 4 * hiding + max(0.5 - seen, 0))
