"""Ready-made scenes for the demo and for tests."""

import math
from dataclasses import replace

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.body import Body, retarget
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.figure import Figure
from posecue.synthetic.geometry import LEVEL, Random, ease, mix, unit, vector
from posecue.synthetic.motion import Motion
from posecue.synthetic.outfit import Outfit
from posecue.synthetic.room import draw_room
from posecue.synthetic.scene import Scene, Truth
from posecue.synthetic.scripts import (
    CHORES,
    EPISODES,
    EVERYDAY,
    GAITS,
    LOOK_ALIKES,
    performed_once,
    routine,
    scripted_motion,
)
from posecue.synthetic.stage import Light, Stage

_DEMO_SEED = 5
_FOCAL = 400.0
_ELBOW_ROOM = 1.6  # Metres across the picture for each standing figure.
_OFFSTAGE = 1.0  # Metres beyond the picture's edge at which a figure and its shadow are hidden.
_HEAD_START = 0.4  # Metres inside the picture at which a crossing figure begins.
_BOXING_TURN = 0.8  # Radians. A punch straight at the camera hardly shows.
_EPISODE_TURN = 1.0  # Radians. Bending and falling show best from the side.
_NO_ACTION = {*EVERYDAY, *CHORES, *LOOK_ALIKES}

Deed = tuple[str, float, float]  # An action, its start and its end.
Cast = list[tuple[Figure, list[Deed]]]


def scripted_scene(actions: list[str], seconds: float, seed: int = 0) -> Scene:
    """One figure an action, side by side, each acting throughout.

    Walkers and runners start at the left and cross back and forth behind the others, leaving the
    picture to turn; each crossing is one item of the truth. `sit_down`, `stand_up` and `fall`
    happen once, after a second. Other scripts, such as `idle`, `talk`, `lie_down` and `bend`, are
    figures with no item.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"a scene must last some seconds, not {seconds}")
    rng = np.random.default_rng(seed)
    standing = [action for action in actions if action not in GAITS]
    stage = _stage(max(4.4, len(standing) * _ELBOW_ROOM * _FOCAL / 320))
    cast: Cast = []
    for place, action in enumerate(standing):
        x = (place - (len(standing) - 1) / 2) * _ELBOW_ROOM
        if action in EPISODES:
            cast.append(_once(rng, action, x, seconds))
            continue
        turn = math.copysign(_BOXING_TURN, -x) if action == "box" else rng.normal(0, 0.1)
        figure = _stand(rng, scripted_motion(action, seconds, rng), vector(x, 0, 0), turn)
        cast.append((figure, [(action, 0.0, seconds)]))
    for lane, action in enumerate(action for action in actions if action in GAITS):
        cast.append(_cross(rng, action, stage.camera, -0.7 - 0.4 * lane, seconds))
    return _scene(stage, cast, seconds)


def demo_scene() -> Scene:
    """Two figures that gesture in turn, and a third that passes in front while they rest."""
    rng, seconds = np.random.default_rng(_DEMO_SEED), 20.0
    stage = _stage(5.2)
    cast: Cast = []
    for spans, x, turn in (
        ([("wave", 0.6, 3.4), ("clap", 11.0, 14.0)], -0.85, 0.1),
        ([("wave_both", 2.6, 5.6), ("box", 13.4, 16.4)], 0.85, -0.9),
    ):
        motion = _looped(routine(spans, seconds, rng))
        cast.append((_stand(rng, motion, vector(x, 0, -0.8), turn), spans))
    passer = _figure(rng, scripted_motion("idle", 0, rng))
    for action, start, facing in (("walk", 5.4, 1), ("run", 16.7, -1)):
        motion = retarget(scripted_motion(action, 8, rng), passer.body)
        motion = _pass(motion, stage.camera, 0.0, start, facing)
        cast.append((replace(passer, motion=motion), _crossings(action, motion, stage.camera)))
    return _scene(stage, cast, seconds)


def _stage(distance: float) -> Stage:
    camera = Camera(vector(0, 1.45, distance), camera_axes(pitch=0.36 / distance), _FOCAL)
    return Stage(camera, draw_room(camera), Light(unit(vector(-0.15, 1, 0.55)), shadow=0.22))


def _scene(stage: Stage, cast: Cast, seconds: float) -> Scene:
    truth = [
        Truth(action, start, min(end, seconds), figure, stage.camera)
        for figure, spans in cast
        for action, start, end in spans
        if action not in _NO_ACTION and start < seconds
    ]
    truth.sort(key=lambda item: item.start)
    return Scene(stage, [figure for figure, _ in cast], truth, seconds)


def _figure(rng: Random, motion: Motion) -> Figure:
    """In clothes that stand out from the room."""
    body = Body.random(rng)
    outfit = Outfit.random(rng, top=rng.uniform(35, 105), bottom=rng.uniform(30, 70), skin=140)
    outfit = replace(outfit, sleeves=max(outfit.sleeves, 0.6), trousers=2.0, skirt=0.0, hem=0.02)
    return Figure(body, outfit, retarget(motion, body))


def _stand(rng: Random, motion: Motion, place: Floats, turn: float) -> Figure:
    figure = _figure(rng, motion)
    return replace(figure, motion=figure.motion.turned(turn).moved(place))


def _once(rng: Random, action: str, x: float, seconds: float) -> tuple[Figure, list[Deed]]:
    motion, span = performed_once(action, seconds, rng)
    motion = motion.turned(_EPISODE_TURN)
    middle = (motion.joints.min(axis=(0, 1)) + motion.joints.max(axis=(0, 1))) / 2
    return _stand(rng, motion.moved(-middle * LEVEL), vector(x, 0, 0), 0), [(action, *span)]


def _looped(motion: Motion) -> Motion:
    """Eases into its first pose at the end."""
    returned = ease(motion.times, motion.seconds - 2, motion.seconds)[:, None, None]
    return replace(motion, joints=mix(motion.joints, motion.joints[0], returned))


def _half_width(camera: Camera, z: float) -> float:
    return float(camera.position[2] - z) * camera.width / 2 / camera.focal


def _along_lane(motion: Motion, z: float, x: Floats, rightwards: Floats) -> Motion:
    """Moves a figure that travels along +z to `x` in each frame, facing right (1) or left (-1)."""
    joints = motion.joints - motion.joints[:, [Joint.PELVIS]] * [0, 0, 1]
    facing = rightwards[:, None]
    across, height, ahead = np.moveaxis(joints, -1, 0)
    return replace(motion, joints=vector(x[:, None] + facing * ahead, height, z - facing * across))


def _cross(
    rng: Random, action: str, camera: Camera, z: float, seconds: float
) -> tuple[Figure, list[Deed]]:
    figure = _figure(rng, scripted_motion(action, seconds, rng))
    edge = _half_width(camera, z) + _OFFSTAGE
    travelled = figure.motion.joints[:, Joint.PELVIS, 2] + _OFFSTAGE + _HEAD_START
    lap, covered = np.divmod(travelled, 2 * edge)
    rightwards = 1 - 2 * (lap % 2)
    motion = _along_lane(figure.motion, z, rightwards * (covered - edge), rightwards)
    return replace(figure, motion=motion), _crossings(action, motion, camera)


def _pass(motion: Motion, camera: Camera, z: float, start: float, facing: float) -> Motion:
    """Waits out of sight until `start`, then goes through the picture once."""
    motion = motion.delayed(round(start * motion.fps))
    x = motion.joints[:, Joint.PELVIS, 2] - _half_width(camera, z) - _OFFSTAGE
    return _along_lane(motion, z, facing * x, np.full_like(x, facing))


def _crossings(action: str, motion: Motion, camera: Camera) -> list[Deed]:
    """The times during which the pelvis is in the picture."""
    column = camera.project(motion.joints[:, Joint.PELVIS])[:, 0]
    edges = np.diff((column > 0) & (column < camera.width), prepend=False, append=False)
    spans = np.flatnonzero(edges).reshape(-1, 2) / motion.fps
    return [(action, start, end) for start, end in spans.tolist()]
