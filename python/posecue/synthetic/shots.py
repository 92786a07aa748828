"""Films a motion with a random person, camera and scene, for training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecue.skeleton import Joint
from posecue.synthetic.backgrounds import furniture, random_background
from posecue.synthetic.body import Body, retarget
from posecue.synthetic.company import placed
from posecue.synthetic.distractions import film_distraction
from posecue.synthetic.figure import Figure
from posecue.synthetic.framing import Framing, random_camera
from posecue.synthetic.geometry import Floats, Picture, Random, log_uniform
from posecue.synthetic.motion import Motion, heading
from posecue.synthetic.outfit import Outfit
from posecue.synthetic.sensor import Sensor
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
    body = Body.random(rng)
    motion = retarget(motion, body)
    joints = motion.at(times)
    camera = random_camera(rng, joints, heading(joints) + yaw, framing, size)
    pixels = camera.project(joints)[..., :2]
    background = random_background(rng, size, photos)

    pelvis, neck = pixels[:, Joint.PELVIS].mean(axis=0), pixels[:, Joint.NECK].mean(axis=0)
    column, row = np.clip(neck, 0, np.array(size) - 1).astype(int)
    behind = float(background[row : row + 30, max(column - 20, 0) : column + 20].mean())
    outfit = Outfit.random(rng, top=behind * rng.uniform(0.8, 1.2) if rng.random() < 0.15 else None)
    figure = Figure(body, outfit, motion, wrist_swing=rng.uniform(0, 1.6), gaze=rng.normal(0, 0.25))
    stage = Stage(camera, background, Light.random(rng, camera), log_uniform(rng, 1 / 250, 1 / 28))
    figures = [figure]
    for other in company:
        build, there = Body.random(rng), [each.motion.at(times) for each in figures]
        moves = placed(rng, retarget(other, build), times, camera, there)
        figures.append(Figure(build, Outfit.random(rng), moves))
    frames = np.array(list(stage.film(figures, times)))

    if rng.random() < 0.12:
        top = pelvis[1] + abs(pelvis[1] - neck[1]) * rng.uniform(-0.15, 1.1)
        piece, mask = furniture(rng, size, pelvis[0], top)
        np.copyto(frames, piece, where=mask > 0)
    return Shot(_through_random_sensor(rng, list(frames)), pixels)


def shoot_nobody(
    rng: Random, times: Floats, photos: Sequence[Path] = (), size: tuple[int, int] = (320, 240)
) -> Shot:
    frames = list(film_distraction(rng, random_background(rng, size, photos), times))
    return Shot(_through_random_sensor(rng, frames), np.full((len(times), len(Joint), 2), np.nan))


def _through_random_sensor(rng: Random, frames: list[Picture]) -> Picture:
    sensor = Sensor.random(rng)
    return np.array([sensor.capture(frame, rng) for frame in frames])
