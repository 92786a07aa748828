"""The strokes, arrows and ellipses that stand for weights. Cells are [y, x, channel], y down."""

import numpy as np

from posecue.arrays import Floats

_ORIENTATIONS = 9
_DIRECTIONS = 8
# A part's ellipse joins the displacements that cost this much more than the cheapest.
ELLIPSE_COST = 0.02


def cell_centres(cells: Floats) -> Floats:
    """[y, x, x and y], in cells from the corner."""
    y, x = np.indices(cells.shape[:2])
    return np.stack([x, y], axis=-1) + 0.5


def edge_strokes(cells: Floats) -> tuple[Floats, Floats]:
    """A stroke along each edge that a cell rewards, as [stroke, end, x and y], and its weight."""
    towards, away, unsigned = np.split(cells[..., : 3 * _ORIENTATIONS], 3, axis=-1)
    weights = np.maximum(towards, away) + unsigned
    gradient = np.pi * np.arange(_ORIENTATIONS) / _ORIENTATIONS
    half = 0.48 * np.stack([-np.sin(gradient), np.cos(gradient)], axis=-1)
    strokes = cell_centres(cells)[:, :, None, None] + np.stack([-half, half], axis=1)
    return strokes[weights > 0], weights[weights > 0]


def flow_arrows(cells: Floats) -> Floats:
    """[y, x, x and y]: the direction of flow that each cell rewards most, times its weight."""
    weights = cells[..., :_DIRECTIONS]
    angle = 2 * np.pi * weights.argmax(axis=-1) / _DIRECTIONS
    strength = np.maximum(weights.max(axis=-1, keepdims=True), 0)
    return strength * np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def deformation_ellipse(costs: Floats, reach: int) -> tuple[Floats, Floats]:
    """The centre and the radii, in part cells from the anchor and within the part's reach."""
    linear, square = costs[0::2], np.maximum(costs[1::2], 1e-9)
    centre = np.clip(-linear / (2 * square), -reach, reach)
    return centre, np.minimum(np.sqrt(ELLIPSE_COST / square), reach)
