"""Things that move as people do, but are none: cars, doors, toppling furniture, pets and cloth."""

from collections.abc import Iterator

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic import furniture
from posecue.synthetic.blocks import Block
from posecue.synthetic.capsules import Capsules, capsule
from posecue.synthetic.furniture import Piece, finish, put
from posecue.synthetic.geometry import FORWARD, LEFT, UP, Random, ease, log_uniform, vector, wander

_GRAVITY = 9.8


def car(rng: Random, times: Floats) -> Iterator[Piece]:
    paint, dark = finish(rng, 0), np.full((4, 4), rng.uniform(15, 50), np.float32)
    half, roof = rng.uniform(1.8, 2.5), rng.uniform(1.35, 2.0)
    piece = [
        Block.between((-half, 0.25, -0.85), (half, 0.9, 0.85), paint),
        Block.between((-0.7 * half, 0.9, -0.75), (0.4 * half, roof, 0.75), dark),
        Block.between((-0.7 * half, roof, -0.77), (0.4 * half, roof + 0.06, 0.77), paint),
    ]
    for x in (-0.62 * half, 0.62 * half):
        piece.append(Block.between((x - 0.3, 0, -0.88), (x + 0.3, 0.55, 0.88), dark))
    for x in (log_uniform(rng, 1, 9) * (times - times.mean())).tolist():
        yield put(piece, 0, x * LEFT)


def door(rng: Random, times: Floats) -> Iterator[Piece]:
    leaf = Block.between((0, 0, 0), (0.85, 2.02, 0.04), finish(rng, 0))
    handle = Block.between((0.68, 1.0, -0.05), (0.8, 1.04, 0.09), finish(rng, 0))
    start = _moment(rng, times)
    swing = rng.choice([-1, 1]) * rng.uniform(0.7, 1.7)
    for angle in (swing * ease(times, start - 0.3, start + rng.uniform(0.5, 1.5))).tolist():
        yield put([leaf, handle], angle, -0.4 * LEFT)


def toppling(rng: Random, times: Floats) -> Iterator[Piece]:
    """A board, a lamp or a chair tips over, faster and faster."""
    height, half = rng.uniform(0.7, 1.9), log_uniform(rng, 0.02, 0.3)
    piece = [Block.between((-half, 0, 0), (half, height, log_uniform(rng, 0.03, 0.3)), finish(rng))]
    if rng.random() < 0.35:
        piece = put(furniture.seat(rng, 0.45), 0, 0.3 * FORWARD)
    elif half < 0.06:
        shade = (-0.15, height - 0.2, -0.1), (0.15, height + 0.05, 0.2)
        piece.append(Block.between(*shade, finish(rng)))
    progress = np.clip((times - _moment(rng, times)) / rng.uniform(0.6, 1.1) + 0.3, 0, 1)
    for angle in (np.pi / 2 * progress**2.5).tolist():
        yield [block.turned(LEFT, -angle) for block in piece]


def dropped(rng: Random, times: Floats) -> Iterator[Piece]:
    thing = Block(np.zeros(3), rng.uniform(0.06, 0.3, 3), finish(rng))
    height, speed, spin = rng.uniform(0.8, 2), rng.normal(0, 0.8), rng.normal(0, 2)
    flight = np.clip(times - _moment(rng, times), 0, np.sqrt(2 * height / _GRAVITY))
    for time in flight.tolist():
        place = vector(speed * time, thing.reach[1] + height - _GRAVITY * time**2 / 2, 0)
        yield [thing.turned(FORWARD, spin * time).moved(place)]


def pet(rng: Random, times: Floats) -> Iterator[Capsules]:
    """A cat or a dog trots along x."""
    size, speed = rng.uniform(0.22, 0.6), log_uniform(rng, 0.4, 2.2)
    phase = 2 * np.pi * np.sqrt(speed / size) * times
    centre = vector(speed * (times - times.mean()), size * (0.85 + 0.03 * np.sin(2 * phase)), 0)
    chest, rump = centre + 0.45 * size * LEFT, centre - 0.45 * size * LEFT
    head = chest + size * vector(0.35, rng.uniform(0, 0.4) + 0.08 * wander(rng, times, 1), 0)
    tail = rump + size * vector(-0.55, rng.uniform(-0.3, 0.6), 0.3 * wander(rng, times, 2))
    bones = [(chest, rump, 0.25, 0.21), (chest, head, 0.19, 0.15), (rump, tail, 0.07, 0.04)]
    bones.append((head, head + size * vector(0.25, -0.08, 0), 0.17, 0.08))
    for root, side, lag in ((chest, 1, 0), (chest, -1, np.pi), (rump, 1, np.pi), (rump, -1, 0)):
        hip, swing = root + 0.12 * side * size * FORWARD, 0.5 * np.sin(phase + lag)
        bones.append((hip, hip + 0.8 * size * vector(np.sin(swing), -np.cos(swing), 0), 0.11, 0.05))
    for start, end, thick, thin in bones:
        yield capsule(start, end, (thick * size, thin * size), FORWARD, 0)


def curtain(rng: Random, times: Floats) -> Iterator[Capsules]:
    rail, drop = rng.uniform(1.9, 2.3), rng.uniform(1.0, 1.9)
    hertz, billow = rng.uniform(0.3, 1.0), rng.uniform(0.08, 0.35)
    gust = billow * vector(wander(rng, times, hertz), 0, wander(rng, times, hertz))
    for fold in range(rng.integers(4, 12)):
        top = vector(0.09 * fold - 0.4, rail, 0 * times)
        ripple = 0.05 * np.sin(2 * np.pi * hertz * times + 0.8 * fold)[:, None] * LEFT
        hem = top - drop * UP + gust + ripple
        yield capsule(top, hem, (0.055, 0.08), LEFT, 0, depth=0.6, cap=0.2, open_end=True)


def _moment(rng: Random, times: Floats) -> float:
    """Early enough for the clip to show what follows."""
    return float(times[0] + rng.uniform(-0.1, 0.4) * np.ptp(times))
