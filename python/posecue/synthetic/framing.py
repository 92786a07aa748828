"""Random cameras that keep a moving figure in view."""

from enum import Enum

import numpy as np

from posecue.skeleton import Joint
from posecue.synthetic.body import HEIGHT
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.geometry import UP, Floats, Random, log_uniform
from posecue.synthetic.motion import WRISTS

_SMALLEST, _LARGEST = 0.25, 0.96  # A standing figure's share of the picture's height.
_ATTEMPTS = 200


class Framing(Enum):
    """The value is how many metres below the neck the picture ends."""

    WHOLE = None
    KNEES = (0.7, 1.1)
    WAIST = (0.42, 0.7)
    CHEST = (0.25, 0.42)


def random_camera(
    rng: Random, joints: Floats, yaw: float, framing: Framing, size: tuple[int, int] = (320, 240)
) -> Camera:
    """Looks at joints [frames, 15, 3] from `yaw`, and steps back until the action is in view."""
    wrists = joints[:, WRISTS]
    raised = wrists[wrists[..., 1] > joints[:, [Joint.PELVIS], 1] + 0.2]
    retreat = 1.0
    for _ in range(_ATTEMPTS):
        camera = _propose(rng, joints, yaw, framing, size, retreat)
        in_view = _shows(camera, joints[:, Joint.NECK], 0.85) and _shows(camera, raised, 0.75)
        if in_view and camera.local(joints)[..., 2].min() > 0.35:
            return camera
        retreat *= 1.03
    raise ValueError("no camera can keep this motion in view")


def _shows(camera: Camera, points: Floats, share: float) -> bool:
    pixels = camera.project(points)[:, :2]
    inside = ((pixels > 8) & (pixels < (camera.width - 8, camera.height - 8))).all(axis=1)
    return bool(inside.sum() >= share * len(points))


def _propose(
    rng: Random, joints: Floats, yaw: float, framing: Framing, size: tuple[int, int], retreat: float
) -> Camera:
    width, height = size
    steep = rng.random() < (0.35 if framing is Framing.WHOLE else 0.12)
    pitch = rng.uniform(15, 40) if steep else rng.triangular(-12, 4, 18)
    axes = camera_axes(yaw, np.radians(pitch), rng.normal(0, 0.03))
    focal = height * log_uniform(rng, 0.95, 2.0)

    neck = joints[:, Joint.NECK].mean(axis=0)
    tips = [joints[:, Joint.HEAD] + 0.13 * UP]
    if framing is not Framing.CHEST or rng.random() < 0.7:  # Else raised hands may be cut off.
        tips += [joints[:, wrist] + 0.12 * UP for wrist in WRISTS]
    above = float(((neck - np.concatenate(tips)) @ axes[1]).max())
    if framing.value is None:
        scale = height * log_uniform(rng, _SMALLEST, _LARGEST) / HEIGHT / retreat
        below = float(((joints - neck) @ axes[1]).max()) + 0.05
        scale = min(scale, 1.06 * height / (above + below))
        row = above * scale + rng.uniform(0.1, 0.9) * (height - (above + below) * scale)
    else:
        below = rng.uniform(*framing.value)
        scale = height / (above + below + rng.uniform(-0.02, 0.3)) / retreat
        row = height - below * scale * retreat
    # Each retreat also draws the figure towards the middle.
    row = height / 2 + (row - height / 2) / retreat
    slack = max(width / 2 - 0.5 * scale, 0.1 * width) / retreat
    offset = np.array([rng.triangular(-slack, 0, slack), row - height / 2, focal]) / scale
    return Camera(neck - offset @ axes, axes, focal, width, height)
