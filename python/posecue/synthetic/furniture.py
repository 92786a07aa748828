"""Pieces of furniture. Each stands at the origin, and a seat faces +z with the pelvis above it."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic import textures
from posecue.synthetic.blocks import Block
from posecue.synthetic.geometry import UP, Random, log_uniform

Piece = list[Block]


def finish(rng: Random, patterned: float = 0.15) -> Floats:
    grey = rng.uniform(18, 70) if rng.random() < 0.35 else rng.uniform(70, 220)
    tile = textures.cloth(rng, grey, rng.random() < patterned)
    return (grey + (tile - grey) * log_uniform(rng, 0.15, 0.9)).astype(np.float32)


def put(piece: Sequence[Block], turn: float, place: Floats) -> Piece:
    return [block.turned(UP, turn).moved(place) for block in piece]


def seat(rng: Random, height: float) -> Piece:
    """A stool, chair, armchair or sofa."""
    kind, tile = rng.random(), finish(rng)
    back, top = -rng.uniform(0.2, 0.28), height + rng.uniform(0.3, 0.6)
    if kind < 0.58:
        half, frame = rng.uniform(0.19, 0.25), finish(rng)
        piece = [Block.between((-half, height - 0.05, back), (half, height, 0.22), tile)]
        if kind < 0.1:
            return piece + _legs(half, back, 0.22, height - 0.05, frame)
        bottom = height + rng.uniform(0, 0.2)
        piece.append(Block.between((-half, bottom, back - 0.04), (half, top, back), tile))
        for x in (-half, half - 0.03):
            piece.append(Block.between((x, height, back - 0.03), (x + 0.03, bottom, back), frame))
        return piece + _legs(half, back, 0.22, height - 0.05, frame)
    left, right = (0.3, 0.3) if kind < 0.75 else rng.uniform(0.32, 1.1, 2)
    arm = height + rng.uniform(0.08, 0.2)
    return [
        Block.between((-right, 0.05, back), (left, height, 0.24), tile),
        Block.between((-right, 0.05, back - 0.2), (left, top, back), tile),
        Block.between((left, 0.05, back - 0.2), (left + 0.15, arm, 0.24), tile),
        Block.between((-right - 0.15, 0.05, back - 0.2), (-right, arm, 0.24), tile),
    ]


def bed(rng: Random, half_length: float, width: float, height: float) -> Piece:
    """Its near edge lies along x. A narrow one is a sofa, and a low one a mattress."""
    tile, underside = finish(rng, 0.4), max(height - 0.2, 0)
    piece = [Block.between((-half_length, underside, 0), (half_length, height, width), tile)]
    if height < 0.2:
        return piece
    low, high = (0.03 - half_length, 0, 0.04), (half_length - 0.03, underside, width)
    piece.append(Block.between(low, high, finish(rng)))
    if width < 0.95:
        low, high = (-half_length, 0, width), (half_length, height + 0.4, width + 0.2)
    else:
        end = half_length * rng.choice([-1, 1])
        low, high = (end, 0, 0), (end * 1.05, height + rng.uniform(0.1, 0.45), width)
    return [*piece, Block.between(low, high, tile)]


def table(rng: Random, height: float) -> Piece:
    half, deep, tile = rng.uniform(0.4, 0.8), rng.uniform(0.25, 0.35), finish(rng, 0.05)
    top = Block.between((-half, height - 0.05, -deep), (half, height, deep), tile)
    return [top, *_legs(half - 0.03, 0.03 - deep, deep - 0.03, height - 0.05, tile)]


def any_piece(rng: Random) -> Piece:
    kind = rng.random()
    if kind < 0.5:
        return seat(rng, rng.uniform(0.4, 0.48))
    if kind < 0.75:
        return table(rng, rng.uniform(0.4, 0.78))
    if kind < 0.88:
        return bed(rng, 1.0, rng.uniform(0.8, 1.5), rng.choice([0.1, 0.45, 0.55]))
    return [Block.between((-0.4, 0, -0.22), (0.4, rng.uniform(0.6, 1.9), 0.22), finish(rng))]


def _legs(half: float, back: float, front: float, height: float, tile: Floats) -> Piece:
    return [
        Block.between((x, 0, z), (x + 0.035, height, z + 0.035), tile)
        for x, z in product((-half, half - 0.035), (back, front - 0.035))
    ]
