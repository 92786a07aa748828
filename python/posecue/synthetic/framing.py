"""Random cameras that keep a moving figure in view."""

from enum import Enum

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.body import HEIGHT
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.geometry import UP, Random, log_uniform, rotated, unit
from posecue.synthetic.motion import WRISTS

_SMALLEST, _LARGEST = 0.25, 1.0  # A standing figure's share of the picture's height.
_ATTEMPTS = 160
_CORNER_ATTEMPTS = 60  # A room's corner cannot step back, so a long run may not fit.
_CORNER_SHARE, _LOW_SHARE = 0.42, 0.14


class Framing(Enum):
    """The value is how many metres below the neck the picture ends."""

    WHOLE = None
    KNEES = (0.7, 1.1)
    WAIST = (0.42, 0.7)
    CHEST = (0.25, 0.42)


def random_camera(
    rng: Random, joints: Floats, yaw: float, framing: Framing, size: tuple[int, int] = (320, 240)
) -> Camera:
    """Looks at joints [frames, 15, 3] from `yaw`, and steps back until the action is in view.

    If no camera shows enough, this is the one that came closest.
    """
    wrists = joints[:, WRISTS]
    raised = wrists[wrists[..., 1] > joints[:, [Joint.PELVIS], 1] + 0.2]
    wanted = [(joints[:, Joint.NECK], 0.85), (raised, 0.75)]
    if framing is Framing.WHOLE:
        wanted.append((joints.reshape(-1, 3), 0.7 if rng.random() < 0.25 else 0.92))
    mount, retreat, options = rng.random(), 1.0, []
    for attempt in range(_ATTEMPTS):
        if framing is Framing.WHOLE and mount < _CORNER_SHARE and attempt < _CORNER_ATTEMPTS:
            camera = _in_corner(rng, joints, yaw, size)
        else:
            if framing.value is None:
                low = mount > 1 - _LOW_SHARE
                altitude = rng.uniform(0.6, 1.0) if low else rng.uniform(1.0, 1.9)
                camera = _across_room(rng, joints, yaw, size, altitude, retreat)
            else:
                camera = _close(rng, joints, yaw, framing.value, size, retreat)
            retreat *= 1.03
        distances = camera.local(joints)[..., 2]
        fault = sum(max(share - _shown(camera, points), 0) for points, share in wanted)
        fault += max(0.35 - distances.min(), 0)
        tallness = HEIGHT * camera.focal / max(distances.mean(), 0.1) / camera.height
        if fault == 0 and (tallness > _SMALLEST or retreat > 1):
            return camera
        options.append((fault, camera))
    return min(options, key=lambda option: option[0])[1]


def camera_on(rng: Random, points: Floats, size: tuple[int, int]) -> Camera:
    """Mounted like those for a whole figure, and looking at points [n, 3] from any side."""
    yaw = rng.uniform(-np.pi, np.pi)
    if rng.random() < _CORNER_SHARE:
        cameras = [_in_corner(rng, points[None], yaw, size) for _ in range(3)]
        return min(cameras, key=lambda camera: camera.local(points)[0, 2] / camera.focal)
    return _across_room(rng, points[None], yaw, size, rng.uniform(0.6, 1.9), 0.85)


def _shown(camera: Camera, points: Floats) -> float:
    pixels = camera.project(points)[:, :2]
    inside = ((pixels > 6) & (pixels < (camera.width - 6, camera.height - 6))).all(axis=1)
    return float(inside.mean()) if len(points) else 1.0


def _middle(joints: Floats) -> Floats:
    return (joints.min(axis=(0, 1)) + joints.max(axis=(0, 1))) / 2 + 0.04 * UP


def _aimed(rng: Random, yaw: float, pitch: float, ray: Floats) -> Floats:
    """Axes for which `ray`, in the camera's terms, comes from `yaw` though it is off centre."""
    roll = rng.normal(0, 0.03)
    x, _, z = ray @ camera_axes(0, pitch, roll)
    return camera_axes(yaw - np.arctan2(-x, -z), pitch, roll)


def _in_corner(rng: Random, joints: Floats, yaw: float, size: tuple[int, int]) -> Camera:
    """Under the ceiling with a wide lens, so that people off centre lean."""
    width, height = size
    focal, middle = height * log_uniform(rng, 0.8, 1.5), _middle(joints)
    ray = np.array([rng.uniform(-0.4, 0.4) * width, rng.uniform(-0.33, 0.25) * height, focal])
    axes = _aimed(rng, yaw, np.radians(rng.triangular(20, 24, 45)), ray)
    sight = unit(ray @ axes)
    distance = (rng.uniform(2.2, 3.2) - middle[1]) / max(-sight[1], 0.05)
    return Camera(middle - distance * sight, axes, focal, width, height)


def _across_room(
    rng: Random, joints: Floats, yaw: float, size: tuple[int, int], altitude: float, retreat: float
) -> Camera:
    width, height = size
    focal, middle = height * log_uniform(rng, 0.9, 1.9), _middle(joints)
    scale = height * log_uniform(rng, _SMALLEST * 1.1, _LARGEST * 1.1) / HEIGHT / retreat
    distance = focal / scale
    extent = np.array([1.0, np.ptp(joints[..., 1]) + 0.2]) * scale
    slack = np.maximum((np.array(size) - extent) / 2, 0.06 * height) / retreat
    ray = np.append(rng.triangular(-slack, 0, slack), focal)
    dip = np.arctan2(altitude - middle[1], distance)
    axes = _aimed(rng, yaw, dip - np.arctan2(ray[1], focal), ray)
    position = middle + rotated(np.array([0, altitude - middle[1], distance]), UP, yaw)
    return Camera(position, axes, focal, width, height)


def _close(
    rng: Random,
    joints: Floats,
    yaw: float,
    cut: tuple[float, float],
    size: tuple[int, int],
    retreat: float,
) -> Camera:
    width, height = size
    pitch = rng.uniform(15, 40) if rng.random() < 0.12 else rng.triangular(-12, 4, 18)
    axes = camera_axes(yaw, np.radians(pitch), rng.normal(0, 0.03))
    focal = height * log_uniform(rng, 0.95, 2.0)

    neck = joints[:, Joint.NECK].mean(axis=0)
    tips = [joints[:, Joint.HEAD] + 0.13 * UP]
    if cut != Framing.CHEST.value or rng.random() < 0.7:  # Else raised hands may be cut off.
        tips += [joints[:, wrist] + 0.12 * UP for wrist in WRISTS]
    above = max(float(((neck - np.concatenate(tips)) @ axes[1]).max()), 0.2)
    below = rng.uniform(*cut)
    scale = height / (above + below + rng.uniform(-0.02, 0.3)) / retreat
    row = height - below * scale * retreat
    # Each retreat also draws the figure towards the middle.
    row = height / 2 + (row - height / 2) / retreat
    slack = max(width / 2 - 0.5 * scale, 0.1 * width) / retreat
    offset = np.array([rng.triangular(-slack, 0, slack), row - height / 2, focal]) / scale
    position = neck - offset @ axes
    position[1] = max(position[1], 0.15)
    return Camera(position, axes, focal, width, height)
