"""Movement that is no person: props, foliage in the wind, screens and changing light."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.synthetic import props, textures
from posecue.synthetic.backgrounds import as_picture, random_background
from posecue.synthetic.blocks import draw_blocks
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.capsules import Capsules, capsule
from posecue.synthetic.framing import camera_on
from posecue.synthetic.geometry import (
    FORWARD,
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
    kinds = {
        _changing_light: 2,
        _passing_box: 1,
        _screen: 2,
        _passing_shadow: 2,
        _in_the_wind: 5,
        _rigid_prop: 8,
        _soft_prop: 5,
    }
    shares = np.array(list(kinds.values()))
    return list(kinds)[rng.choice(len(kinds), p=shares / shares.sum())](rng, background, times)


def _camera_on(rng: Random, background: Picture, tallness: float) -> Camera:
    """Placed as for a person, round a prop at the origin."""
    height, width = background.shape
    return camera_on(rng, vector(0, [0, tallness], 0), (width, height))


def _rigid_prop(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    prop = (props.car, props.door, props.toppling, props.dropped)[
        rng.choice(4, p=[0.28, 0.24, 0.33, 0.15])
    ]
    camera = _camera_on(rng, background, 1.4)
    if prop is props.car:
        camera = replace(camera, position=camera.position * rng.uniform(2.5, 4))
    light = Light.random(rng, camera).towards
    for piece in prop(rng, times):
        yield draw_blocks(background, camera, piece, light)[0]


def _soft_prop(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    prop, tallness = (props.pet, 0.6) if rng.random() < 0.55 else (props.curtain, 2.0)
    camera = _camera_on(rng, background, tallness)
    return _film(rng, camera, background, Capsules.joined(list(prop(rng, times))))


def _film(rng: Random, camera: Camera, background: Picture, solid: Capsules) -> Iterator[Picture]:
    tiles = [textures.cloth(rng, rng.uniform(20, 200), rng.random() < 0.4) for _ in range(2)]
    stage = Stage(camera, background, Light.random(rng, camera))
    return stage.draw(solid, solid.ends, as_picture(np.array(tiles)))


def _screen(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    """A television that pans and cuts."""
    height, width = background.shape
    across = int(min(height, width) * rng.uniform(0.2, 0.65))
    down = across * 9 // 16
    left, top = rng.integers(width - across), rng.integers(height - down)
    for frame, time in enumerate(times):
        if frame == 0 or rng.random() < 0.1:
            show, pan = random_background(rng, (width, height)), rng.normal(0, (15, 50))
        shown = np.roll(show, np.rint(pan * time).astype(int).tolist(), (0, 1))[:down, :across]
        picture = background.copy()
        picture[max(top - 3, 0) : top + down + 3, max(left - 3, 0) : left + across + 3] = 20
        picture[top : top + down, left : left + across] = shown
        yield picture


def _passing_shadow(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    """Of a cloud, of leaves, or of something outside the picture."""
    height, width = background.shape
    blots = textures.grain(rng, rng.uniform(1.5, 6), rng.uniform(1.5, 6), rng.normal(0, 0.5))
    shade = (1 - rng.uniform(0.15, 0.55) * ease(blots, 0.3, 0.9)).astype(np.float32)
    zoom, drift = width / len(shade), rng.normal(0, (60, 20))
    sway = rng.uniform(2, 15) * wander(rng, times, 1)[:, None]
    for x, y in (drift * times[:, None] + sway).tolist():
        matrix = np.array([[zoom, 0, x], [0, zoom, y]])
        cast = cv2.warpAffine(shade, matrix, (width, height), borderMode=cv2.BORDER_WRAP)
        yield as_picture(background * cast)


def _in_the_wind(rng: Random, background: Picture, times: Floats) -> Iterator[Picture]:
    height, width = background.shape
    camera = Camera(vector(0, 1, log_uniform(rng, 2, 6)), camera_axes(), 300, width, height)
    things = _foliage if rng.random() < 0.6 else _swinging_things
    return _film(rng, camera, background, Capsules.joined(list(things(rng, times))))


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
