"""Films a motion with a random person, camera and scene, for training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic.backgrounds import foreground, random_background
from posecue.synthetic.blocks import Block, draw_blocks, hidden
from posecue.synthetic.body import retarget
from posecue.synthetic.camera import Camera
from posecue.synthetic.company import placed
from posecue.synthetic.distractions import film_distraction
from posecue.synthetic.figure import Figure
from posecue.synthetic.framing import Framing, random_camera
from posecue.synthetic.geometry import Picture, Random, log_uniform, unit
from posecue.synthetic.looks import any_body, any_outfit
from posecue.synthetic.motion import Motion, heading
from posecue.synthetic.recording import record
from posecue.synthetic.seats import bystanding, floor, supports
from posecue.synthetic.stage import Light, Stage


@dataclass(frozen=True)
class Shot:
    frames: Picture  # [frames, height, width]
    joints: Floats  # [frames, 15, 2] in pixels, also outside the picture; NaN with no figure.


def shoot(
    rng: Random,
    motion: Motion,
    times: Floats,
    yaw: float,
    framing: Framing,
    photos: Sequence[Path] = (),
    size: tuple[int, int] = (320, 240),
    company: Sequence[Motion] = (),
) -> Shot:
    """`yaw` is in radians from straight in front of the actor, whose joints the shot has."""
    body = any_body(rng)
    motion = retarget(motion, body)
    joints = motion.at(times)
    camera = random_camera(rng, joints, _facing(joints) + yaw, framing, size)
    pixels = camera.project(joints)[..., :2]

    cast = [(body, motion)]
    for other in company:
        build, there = any_body(rng), [moves.at(times) for _, moves in cast]
        cast.append((build, placed(rng, retarget(other, build), times, camera, there)))
    stage = _furnished(rng, camera, [moves for _, moves in cast], times, photos)

    pelvis, neck = pixels[:, Joint.PELVIS].mean(axis=0), pixels[:, Joint.NECK].mean(axis=0)
    column, row = np.clip(neck, 0, np.array(size) - 1).astype(int)
    behind = float(stage.background[row : row + 30, max(column - 20, 0) : column + 20].mean())
    figures = [
        Figure(build, any_outfit(rng, behind), moves, rng.uniform(0, 1.6), rng.normal(0, 0.25))
        for build, moves in cast
    ]
    frames = np.array(list(stage.film(figures, times)))

    top = pelvis[1] + abs(pelvis[1] - neck[1]) * rng.uniform(-0.15, 1.1)
    if rng.random() < 0.08 and pixels[:, Joint.NECK, 1].max() < top - 10:
        piece, mask = foreground(rng, size, pelvis[0], top)
        np.copyto(frames, piece, where=mask > 0)
    return Shot(*record(rng, list(frames), pixels, times))


def shoot_nobody(
    rng: Random, times: Floats, photos: Sequence[Path] = (), size: tuple[int, int] = (320, 240)
) -> Shot:
    frames = list(film_distraction(rng, random_background(rng, size, photos), times))
    return Shot(*record(rng, frames, np.full((len(times), len(Joint), 2), np.nan), times))


def _facing(joints: Floats) -> float:
    """Taken from the more upright frames, because a lying body faces no way along the floor."""
    uprightness = unit(joints[:, Joint.NECK] - joints[:, Joint.PELVIS])[:, 1]
    return heading(joints[uprightness > uprightness.max() - 0.3])


def _furnished(
    rng: Random, camera: Camera, motions: list[Motion], times: Floats, photos: Sequence[Path]
) -> Stage:
    background = random_background(rng, (camera.width, camera.height), photos)
    light, shutter = Light.random(rng, camera), log_uniform(rng, 1 / 250, 1 / 28)
    actor = motions[0].at(times)
    if rng.random() < (0.6 if camera.position[1] > 2 else 0.25):
        background = draw_blocks(background, camera, [floor(rng, actor)], light.towards)[0]

    blocks: list[Block] = []
    for motion in motions:
        # A clip that is labelled with an action has to show it, so a sofa may lose its back.
        chest = actor[:, [Joint.HEAD, Joint.NECK]]
        blocks += [part for part in supports(rng, motion) if hidden([part], camera, chest) < 0.2]
    everyone = np.concatenate([motion.at(times) for motion in motions])
    blocks += bystanding(rng, camera, everyone, blocks)
    if not blocks:
        return Stage(camera, background, light, shutter)
    background, depths = draw_blocks(background, camera, blocks, light.towards)
    return Stage(camera, background, light, shutter, depths)
