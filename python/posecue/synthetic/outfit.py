"""What a figure wears."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import cv2
import numpy as np

from posecue.synthetic import textures
from posecue.synthetic.geometry import Picture, Random, log_uniform


class Material(IntEnum):
    SKIN = 0
    FACE = 1
    HAIR = 2
    SHIRT = 3
    SLEEVE = 4
    TROUSERS = 5
    SHOE = 6


class Bag(Enum):
    BACK = auto()
    LEFT_HIP = auto()
    RIGHT_HIP = auto()


@dataclass(frozen=True)
class Outfit:
    tiles: Picture  # One for each material.
    sleeves: float  # How many of the arm's two bones are covered, 0..2.
    trousers: float  # Likewise for the leg.
    looseness: float  # Metres between skin and cloth.
    hem: float  # Metres by which the top hangs below the hip joints.
    skirt: float  # Its length in metres, or 0.
    hair_length: float  # Metres below the ears, or 0.
    hair_volume: float
    hood: bool
    bag: Bag | None = None

    @staticmethod
    def random(
        rng: Random,
        top: float | None = None,
        bottom: float | None = None,
        skin: float | None = None,
    ) -> "Outfit":
        """The arguments fix grey levels."""
        top = _cloth_grey(rng) if top is None else top
        if bottom is None:
            matching = rng.random() < 0.25
            bottom = top * rng.uniform(0.8, 1.1) if matching else _cloth_grey(rng) * 0.8
        skin = rng.triangular(55, 165, 215) if skin is None else skin
        hair = log_uniform(rng, 12, 60) if rng.random() < 0.8 else rng.uniform(60, 190)
        fabric = textures.cloth(rng, top, patterned=rng.random() < 0.22)
        tiles = [
            textures.plain(rng, skin),
            textures.face(rng, skin, hair),
            hair * (1 + 0.18 * textures.grain(rng, 1, 6)),
            textures.shirt_front(rng, fabric),
            fabric if rng.random() < 0.96 else textures.cloth(rng, _cloth_grey(rng), False),
            textures.cloth(rng, bottom, patterned=rng.random() < 0.04),
            textures.cloth(rng, _cloth_grey(rng), patterned=False),
        ]
        coat = rng.random() < 0.14
        skirt = rng.uniform(0.3, 0.65) if not coat and rng.random() < 0.09 else 0.0
        sleeves = rng.choice([0, rng.uniform(0.45, 0.85), 1.4, 1.96], p=[0.05, 0.4, 0.08, 0.47])
        return Outfit(
            tiles=np.clip(tiles, 0, 255).astype(np.uint8),
            sleeves=1.98 if coat else sleeves,
            trousers=0.4 if skirt else rng.uniform(0.5, 1.1) if rng.random() < 0.14 else 2.0,
            looseness=rng.uniform(0.014, 0.028) if coat else rng.uniform(0.003, 0.018),
            hem=rng.uniform(0.1, 0.4) if coat else rng.uniform(-0.1, 0.08),
            skirt=skirt,
            hair_length=rng.uniform(0.05, 0.25) if rng.random() < 0.3 else 0.0,
            hair_volume=rng.uniform(0.92, 1.14),
            hood=rng.random() < (0.6 if coat else 0.12),
        )

    def tiles_at(self, pixels_per_metre: float) -> Picture:
        """Blurred so that a distant pattern does not shimmer."""
        blur = 40 / pixels_per_metre
        return np.array([cv2.GaussianBlur(tile, (0, 0), blur) for tile in self.tiles])


def _cloth_grey(rng: Random) -> float:
    return rng.uniform(14, 65) if rng.random() < 0.45 else rng.uniform(50, 230)
