"""Tiles of cloth, skin and faces. Columns run round a limb, with its front in the middle."""

import numpy as np

from posecue._core.render import TEXTURE_SIDE
from posecue.arrays import Floats
from posecue.synthetic.geometry import Random, log_uniform

_ROW, _COLUMN = np.mgrid[:TEXTURE_SIDE, :TEXTURE_SIDE] / TEXTURE_SIDE


def grain(rng: Random, width: float, height: float, shear: float = 0.0) -> Floats:
    """Noise of unit spread that repeats seamlessly, with blobs of this size in texels."""
    rows = np.fft.fftfreq(TEXTURE_SIDE)[:, None]
    columns = np.fft.rfftfreq(TEXTURE_SIDE)
    passed = np.exp(-20 * ((columns * width) ** 2 + ((rows + shear * columns) * height) ** 2))
    passed[0, 0] = 0
    noise = np.fft.irfft2(np.fft.rfft2(rng.normal(size=_ROW.shape)) * passed)
    return noise / (noise.std() + 1e-9)


def plain(rng: Random, grey: float) -> Floats:
    return grey * (1 + 0.05 * grain(rng, 3, 4))


def cloth(rng: Random, grey: float, patterned: bool) -> Floats:
    creases = grain(rng, rng.uniform(1.5, 4), rng.uniform(3, 9), rng.uniform(-0.8, 0.8))
    wrinkles = grain(rng, rng.uniform(4, 8), rng.uniform(1.2, 3), rng.uniform(-1, 1))
    folds = log_uniform(rng, 0.05, 0.22) * (0.8 - np.abs(creases) + 0.5 * wrinkles)
    tile = grey + (grey + 25) * folds
    if not patterned:
        return tile
    hoops = np.sign(np.sin(2 * np.pi * rng.integers(3, 11) * _ROW))
    stripes = np.sign(np.sin(2 * np.pi * rng.integers(5, 15) * _COLUMN))
    blots = np.sign(grain(rng, *rng.uniform(1, 3, 2)))
    pattern = (hoops, stripes, (hoops + stripes) / 2, blots)[rng.integers(4)]
    return tile + pattern * log_uniform(rng, 8, 50)


def shirt_front(rng: Random, fabric: Floats) -> Floats:
    """Adds a print, a zip or an open jacket to some."""
    off_centre, other = np.abs(_COLUMN - 0.5), rng.uniform(15, 235)
    style = rng.random()
    if style < 0.22:
        chest = (off_centre < rng.uniform(0.06, 0.15)) & (abs(_ROW - 0.3) < rng.uniform(0.05, 0.2))
        return np.where(chest & (grain(rng, 0.8, 1.5) > 0), other, fabric)
    if style < 0.37:
        return np.where(off_centre < rng.uniform(0.03, 0.09), other, fabric)
    if style < 0.55:
        return np.where(off_centre < 0.01, fabric * 0.6 + other * 0.2, fabric)
    return fabric


def face(rng: Random, skin: float, hair: float) -> Floats:
    """Rows run from the crown to under the chin."""
    off_centre = np.abs(_COLUMN - 0.5)

    def spot(column: float, row: float, width: float, height: float) -> Floats:
        return np.exp(-(((off_centre - column) / width) ** 2) - ((_ROW - row) / height) ** 2)

    shadows = (
        0.45 * spot(0.07, 0.49, 0.04, 0.035)  # eyes
        + 0.35 * spot(0.075, 0.42, 0.05, 0.016)  # brows
        + 0.3 * spot(0.0, 0.66, 0.04, 0.018)  # under the nose
        + 0.4 * spot(0.0, 0.76, 0.06, 0.018)  # mouth
    )
    tile = plain(rng, skin) * (1 - np.minimum(shadows * rng.uniform(0.8, 1.6), 0.85))
    brow, nape = rng.uniform(0.18, 0.36), rng.uniform(0.65, 0.85)
    hairline = np.interp(off_centre, [0.1, 0.2, 0.27, 0.36], [brow, 0.42, 0.48, nape])
    if rng.random() < 0.15:
        beard = (0.7 - off_centre / 2 < _ROW) & (off_centre < 0.25)
        tile = np.where(beard, (tile + hair) / 2, tile)
    return np.where(hairline > _ROW, plain(rng, hair), tile)
