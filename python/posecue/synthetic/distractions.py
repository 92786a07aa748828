"""Movement that is no person: passing boxes, foliage in the wind and changing light."""

from collections.abc import Iterator

import numpy as np

from posecue.synthetic import textures
from posecue.synthetic.backgrounds import as_picture
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.capsules import Capsules, capsule
from posecue.synthetic.geometry import (
    FORWARD,
    Floats,
    Picture,
    Random,
    ease,
    log_uniform,
    rotated,
    vector,
    wander,
)
from posecue.synthetic.stage import Light, Stage


def film_distraction(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    kind = rng.random()
    if kind < 0.2:
        return _changing_light(rng, background, times)
    if kind < 0.5:
        return _passing_box(rng, background, times)
    height, width = background.shape
    camera = Camera(vector(0, 1, log_uniform(rng, 2, 6)), camera_axes(), 300, width, height)
    solid = Capsules.joined(list((_foliage if kind < 0.8 else _swinging_things)(rng, times)))
    tiles = [textures.cloth(rng, rng.uniform(20, 200), rng.random() < 0.4) for _ in range(2)]
    stage = Stage(camera, background, Light.random(rng, camera))
    return stage.draw(solid, solid.ends, as_picture(np.array(tiles)))


def _changing_light(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    height, width = background.shape
    rows, columns = np.ogrid[:height, :width]
    x, y, drift = rng.uniform(0, width), rng.uniform(0, height), rng.normal(0, 60)
    reach, gain = log_uniform(rng, 40, 400), rng.uniform(-0.7, 0.9)
    switch = rng.uniform(times[0], times[-1])
    levels = ease(times, switch, switch + log_uniform(rng, 0.05, 1))
    for time, level in zip(times - times[0], levels + 0.3 * wander(rng, times, 2), strict=True):
        pool = np.exp(-(((columns - x - drift * time) / reach) ** 2))
        yield as_picture(
            background * (1 + gain * level * pool * np.exp(-(((rows - y) / reach) ** 2)))
        )


def _passing_box(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    """A door, a trolley or a car, covered with another part of the scene."""
    height, width = background.shape
    face = as_picture(np.roll(background[::-1], rng.integers(width), 1) * rng.uniform(0.3, 1.2))
    shape = np.zeros(face.shape, bool)
    top, left = rng.integers(height * 2 // 3), rng.integers(width // 2)
    shape[top : top + rng.integers(25, 170), left : left + rng.integers(20, 150)] = True
    velocity = np.array([rng.normal(0, 12), rng.choice([-1, 1]) * log_uniform(rng, 20, 220)])
    for time in times - times.mean():
        shift = np.rint(velocity * time).astype(int).tolist()
        yield np.where(np.roll(shape, shift, (0, 1)), np.roll(face, shift, (0, 1)), background)


def _foliage(rng: Random, times: Floats) -> Iterator[Capsules]:
    root = vector(rng.normal(0, 0.6), rng.uniform(-0.2, 1), 0 * times)
    gusts = wander(rng, times, rng.uniform(0.4, 1.8)) * rng.uniform(0.05, 0.3)
    for _ in range(rng.integers(4, 10)):
        angle = rng.normal(0, 0.7) + gusts + 0.08 * wander(rng, times, 1.5)
        branch = rng.uniform(0.6, 1.5) * vector(np.sin(angle), np.cos(angle), rng.normal(0, 0.3))
        yield capsule(root, root + branch, (0.025, 0.008), FORWARD, 0)
        for place in rng.uniform(0.35, 1, 9):
            stalk = root + place * branch
            leaf = rotated(rng.normal(0, 0.1, 3), FORWARD, 0.5 * wander(rng, times, 2)[:, None])
            yield capsule(stalk, stalk + leaf, (0.045, 0.015), FORWARD, int(rng.integers(2)))


def _swinging_things(rng: Random, times: Floats) -> Iterator[Capsules]:
    """Washing, lamps and balloons: smooth and round like a figure, but not shaped like one."""
    for _ in range(rng.integers(1, 5)):
        pivot = vector(
            rng.normal(0, 0.7) + rng.normal(0, 0.5) * (times - times.mean()), rng.uniform(0.8, 2), 0
        )
        angle = rng.normal(0, 0.6) + rng.uniform(0.1, 0.7) * wander(rng, times, 1)
        tip = pivot + rng.uniform(0.1, 1.1) * vector(np.sin(angle), -np.cos(angle), 0)
        radii = (log_uniform(rng, 0.03, 0.25), log_uniform(rng, 0.03, 0.25))
        yield capsule(pivot, tip, radii, FORWARD, int(rng.integers(2)), open_end=rng.random() < 0.5)
