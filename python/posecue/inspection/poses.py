"""Draws one pose: its root, its parts and its motion templates. Lengths are in root cells."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Ellipse, Rectangle

from posecue._core import PART_CELLS
from posecue.arrays import Floats
from posecue.inspection.glyphs import cell_centres, deformation_ellipse, edge_strokes, flow_arrows
from posecue.model import Geometry, Templates

_PART_CELL = 0.5
_PART_SIDE = PART_CELLS * _PART_CELL
_FAINTEST = 0.2  # of the strongest weight; fainter marks only blur the picture


def part_colour(part: int) -> tuple[float, float, float, float]:
    return colormaps["Set3"]((3, 4, 5, 6, 7, 11, 0, 9, 2, 1, 10, 8)[part % 12])


class PosePainter:
    """All of an action's panels show the same region, wide enough for every part."""

    def __init__(self, geometry: Geometry, templates: Templates) -> None:
        self._geometry, self._templates = geometry, templates
        self._corners = templates.corners() * _PART_CELL
        corners = self._corners.reshape(-1, 2)
        root = (geometry.root_width, geometry.root_height)
        self._least = np.vstack([corners, (0, 0)]).min(axis=0) - 0.3
        self._most = np.vstack([corners + _PART_SIDE, root]).max(axis=0) + 0.3

    def root(self, axes: Axes, pose: int) -> None:
        self._frame(axes)
        _draw_edges(axes, self._templates.root_shape[pose], np.zeros(2), 1)

    def parts(self, axes: Axes, pose: int) -> None:
        self._frame(axes)
        self._outline_parts(axes, pose)
        centres = self._corners[pose] + _PART_SIDE / 2
        for part, corner in enumerate(self._corners[pose]):
            colour = part_colour(part)
            _draw_edges(axes, self._templates.part_shape[pose, part], corner, _PART_CELL)
            costs = self._templates.deformation[pose, part]
            shift, radii = deformation_ellipse(costs, self._geometry.reach)
            middle, diameters = centres[part] + shift * _PART_CELL, 2 * radii * _PART_CELL
            axes.add_patch(Ellipse(tuple(middle), *diameters, fill=False, color="red", zorder=3))
            if (parent := int(self._templates.parents[pose, part])) >= 0:
                axes.plot(*centres[[parent, part]].T, ":", color=colour, linewidth=1.5)

    def motion(self, axes: Axes, pose: int, motion: int) -> None:
        self._frame(axes)
        self._outline_parts(axes, pose)
        root = self._templates.root_motion[pose, motion]
        _draw_flow(axes, cell_centres(root), flow_arrows(root))
        for part, cells in enumerate(self._templates.part_motion[pose, motion]):
            # One arrow a part: one a cell would be too small to read.
            arrow = flow_arrows(cells.mean(axis=(0, 1)))
            if arrow.any():
                tail = self._corners[pose, part] + _PART_SIDE / 2
                tip = tail + 0.8 * _PART_SIDE * arrow / np.linalg.norm(arrow)
                axes.arrow(
                    *tail,
                    *(tip - tail),
                    width=0.14,
                    color=part_colour(part),
                    zorder=3,
                    length_includes_head=True,
                    linewidth=0,
                )

    def _frame(self, axes: Axes) -> None:
        (left, top), (right, bottom) = self._least, self._most
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", facecolor="black")
        axes.set(xticks=[], yticks=[])
        size = self._geometry.root_width, self._geometry.root_height
        axes.add_patch(Rectangle((0, 0), *size, fill=False, color="0.35", linewidth=0.6))

    def _outline_parts(self, axes: Axes, pose: int) -> None:
        for part, (x, y) in enumerate(self._corners[pose]):
            colour = part_colour(part)
            axes.add_patch(Rectangle((x, y), _PART_SIDE, _PART_SIDE, fill=False, color=colour))


def _draw_edges(axes: Axes, cells: Floats, corner: Floats, cell_size: float) -> None:
    strokes, weights = edge_strokes(cells)
    if not len(weights):  # as for an object that is placed but not seen
        return
    brightness = np.minimum(weights / np.quantile(weights, 0.98), 1) ** 2
    shown = brightness > _FAINTEST**2
    colours = np.ones((shown.sum(), 4))
    colours[:, 3] = brightness[shown]
    lines = list(corner + cell_size * strokes[shown])
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=0.4 + 0.8 * cell_size))


def _draw_flow(axes: Axes, centres: Floats, arrows: Floats) -> None:
    lengths = np.linalg.norm(arrows, axis=-1)
    shown = lengths > 2 * _FAINTEST * lengths.max()
    if shown.any():
        axes.quiver(
            *centres[shown].T,
            *(1.2 * arrows[shown] / lengths.max()).T,
            color="white",
            angles="xy",
            scale_units="xy",
            scale=1,
            pivot="middle",
            units="xy",
            width=0.09,
            headwidth=4,
        )
