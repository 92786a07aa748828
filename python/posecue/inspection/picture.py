"""Lays a model out as one picture, an action below another."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from posecue.arrays import Bytes, Floats
from posecue.inspection.figures import label, png
from posecue.inspection.poses import PosePainter, part_colour
from posecue.inspection.summary import mapped_parts
from posecue.inspection.transitions import draw_transitions, template_name
from posecue.model import Action, Geometry

# Inches. Every panel has a fixed place, as a layout engine takes seconds over so many.
_PANEL_WIDTH, _PANEL_HEIGHT = 1.75, 2.15
_MATRIX = 3.6
_MAP_WIDTH, _MAP_HEIGHT = 3.6, 2.7
_HEADING, _TITLE, _GAP, _MARGIN = 0.5, 0.3, 0.3, 0.25
_POSES_ACROSS = 2


def draw_model(geometry: Geometry, actions: Sequence[Action], view: Bytes | None = None) -> bytes:
    """A PNG file. `view` is a grey frame to show under the scene maps."""
    return png(lambda: _Sheet(geometry, actions, view).figure)


class _Sheet:
    def __init__(self, geometry: Geometry, actions: Sequence[Action], view: Bytes | None) -> None:
        self._geometry, self._view = geometry, view
        self._matrix_left = _MARGIN + _POSES_ACROSS * max(map(_pose_width, actions)) + 2 * _GAP
        self._width = self._matrix_left + _MATRIX + 2 * _GAP + _MARGIN
        self._maps_across = int(self._width // (_MAP_WIDTH + 3 * _GAP))
        heights = [_HEADING + _poses_height(a) + self._maps_height(a) + _GAP for a in actions]
        self._height = _MARGIN + sum(heights)
        self.figure = Figure(figsize=(self._width, self._height))
        for action, top in zip(actions, np.cumsum([_MARGIN, *heights]), strict=False):
            self._heading(action, top)
            self._poses(action, top + _HEADING)
            matrix = self._axes(self._matrix_left, top + _HEADING, _MATRIX, _MATRIX)
            draw_transitions(matrix, action)
            self._scene_maps(action, top + _HEADING + _poses_height(action))

    def _heading(self, action: Action, top: float) -> None:
        order = "repeats, poses in any order" if action.repeats else "once, poses in order"
        x, y = self._place(_MARGIN, top)
        self.figure.text(x, y, f"{label(action.name)}  ({order})", size=14, va="top", weight="bold")
        if action.part_names:
            self.figure.legend(
                [Patch(color=part_colour(part)) for part in range(len(action.part_names))],
                [label(name) for name in action.part_names],
                loc="upper left",
                bbox_to_anchor=self._place(_MARGIN, top + 0.3),
                ncols=len(action.part_names),
                frameon=False,
                borderaxespad=0,
                borderpad=0,
                handlelength=1,
                columnspacing=1,
            )

    def _poses(self, action: Action, top: float) -> None:
        templates = action.templates
        painter = PosePainter(self._geometry, templates)
        for pose in range(templates.shapes):
            row, column = divmod(pose, _POSES_ACROSS)
            left = _MARGIN + column * _pose_width(action)
            y = top + row * (_TITLE + _PANEL_HEIGHT)
            titles = [f"pose {pose}: root", *(["parts"] if templates.parts else [])]
            titles += [f"motion {template_name(pose, m)}" for m in range(templates.motions)]
            panels = [
                self._axes(left + index * _PANEL_WIDTH, y, _PANEL_WIDTH - 0.04, _PANEL_HEIGHT)
                for index in range(len(titles))
            ]
            for panel, title in zip(panels, titles, strict=True):
                panel.set_title(title, size=9, pad=3, y=1)
            painter.root(panels[0], pose)
            if templates.parts:
                painter.parts(panels[1], pose)
            for motion, panel in enumerate(panels[-templates.motions :]):
                painter.motion(panel, pose, motion)

    def _scene_maps(self, action: Action, top: float) -> None:
        if action.scene_map is None:
            return
        limit = float(np.abs(action.scene_map).max(initial=0))
        for index, part in enumerate(mapped_parts(action)):
            row, column = divmod(index, self._maps_across)
            left = _MARGIN + column * (_MAP_WIDTH + 3 * _GAP)
            axes = self._axes(left, top + row * (_TITLE + _MAP_HEIGHT), _MAP_WIDTH, _MAP_HEIGHT)
            axes.set_title(f"scene map: {label(action.part_names[part])}", size=9, pad=3)
            _draw_scene_map(axes, action.scene_map[part], limit, self._view)

    def _maps_height(self, action: Action) -> float:
        return math.ceil(len(mapped_parts(action)) / self._maps_across) * (_TITLE + _MAP_HEIGHT)

    def _axes(self, left: float, top: float, width: float, height: float) -> Axes:
        """With room for a title between `top` and the panel."""
        corner = self._place(left, top + _TITLE + height)
        return self.figure.add_axes((*corner, width / self._width, height / self._height))

    def _place(self, left: float, top: float) -> tuple[float, float]:
        return left / self._width, 1 - top / self._height


def _pose_width(action: Action) -> float:
    return (1 + bool(action.templates.parts) + action.templates.motions) * _PANEL_WIDTH + _GAP


def _poses_height(action: Action) -> float:
    rows = math.ceil(action.templates.shapes / _POSES_ACROSS)
    return max(rows * (_TITLE + _PANEL_HEIGHT), _TITLE + _MATRIX + 2 * _GAP)


def _draw_scene_map(axes: Axes, bonuses: Floats, limit: float, view: Bytes | None) -> None:
    height, width = bonuses.shape if view is None else view.shape
    whole = (0, width, height, 0)
    if view is not None:
        axes.imshow(view, cmap="gray", vmin=0, vmax=255, extent=whole)
    opacity = 1.0 if view is None else 0.55
    zones = axes.imshow(
        bonuses, cmap="RdBu_r", vmin=-limit, vmax=limit, extent=whole, alpha=opacity
    )
    axes.set(xticks=[], yticks=[])
    axes.figure.colorbar(zones, cax=axes.inset_axes((1.02, 0, 0.04, 1)))
