"""Hands templates to the core as integers, and reads its matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from posecue import _core
from posecue.arrays import Flags, Floats, Integers
from posecue.model import Geometry, Templates
from posecue.model.symmetry import turn_filter
from posecue.model.templates import FULL_FEATURE

_LARGEST_WEIGHT = 127
_LARGEST_DEFORMATION = 1 << 20
_LARGEST_ANCHOR = 256
# Only bites on filters that are all but zero, whose biases and costs would otherwise overflow.
_FINEST_STEP = 1e-3
_CORNER_TWICE = np.array([1, 2, 1, 2])


@dataclass(frozen=True, slots=True)
class Matches:
    """Templates placed on one snippet, a row each. Positions are in working pixels."""

    template: Integers
    place: Integers  # the root's level, x and y
    score: Floats
    placements: Integers  # each part's dx, dy and rotation
    part_cells: Integers  # each part's corner, an octave below the root
    cell_size: Floats
    points: Floats  # the neck, then each part's centre

    def __len__(self) -> int:
        return len(self.score)

    def take(self, rows: Flags | Integers) -> "Matches":
        return Matches(*(getattr(self, name)[rows] for name in self.__slots__))


class Matcher:
    """A star cascade over the templates of several actions, numbered on from one to the next."""

    def __init__(
        self,
        geometry: Geometry,
        actions: Sequence[Templates],
        *,
        least_moving: float = 0.0,
        gate: "Matcher | None" = None,
        target: str = "",
    ) -> None:
        self.geometry = geometry
        self._remake = partial(
            Matcher, geometry, actions, least_moving=least_moving, gate=gate, target=target
        )
        self.templates = t = Templates.join(list(actions))
        shape_actions = np.repeat(np.arange(len(actions)), [a.shapes for a in actions])
        self.template_actions = shape_actions.repeat(t.motions)
        poses = np.concatenate([np.arange(action.shapes) for action in actions])
        self.template_poses = poses.repeat(t.motions)

        # Where a table's row has the neck's and the parts' corners, and the way to their centres.
        self._point_columns = np.array([(2, 3), *((8 + 5 * p, 9 + 5 * p) for p in range(t.parts))])
        self._point_scale = np.array([[1.0]] + [[0.5]] * t.parts)
        self._point_offset = np.array([geometry.neck] + [(_core.PART_CELLS / 4,) * 2] * t.parts)

        filters = (t.root_shape, t.root_motion, t.part_shape, t.part_motion)
        largest = max(float(np.abs(weights).max(initial=0)) for weights in filters)
        step = max(largest / _LARGEST_WEIGHT, _FINEST_STEP)
        self.unit = step / FULL_FEATURE  # the score that the core counts as 1

        def weights(values: Floats) -> np.ndarray:
            return _whole(values / step, _LARGEST_WEIGHT).astype(np.int8)

        def turned(values: Floats) -> Floats:
            return np.stack([turn_filter(values, d) for d in geometry.rotations], axis=-4)

        self.cascade: _core.Cascade = _core.Cascade(
            root_shape=weights(t.root_shape),
            root_motion=weights(t.root_motion),
            part_shape=weights(turned(t.part_shape)),
            part_motion=weights(turned(t.part_motion)),
            parents=t.parents.astype(np.int32),
            anchors=_whole(t.anchors, _LARGEST_ANCHOR),
            deformation=_whole(t.deformation / self.unit, _LARGEST_DEFORMATION),
            bias=_whole(t.bias / self.unit, _core.LARGEST_SCORE),
            action=shape_actions.astype(np.int32),
            score_floors=_whole(t.score_floors / self.unit, 2 * _core.LARGEST_SCORE),
            deformation_floors=_whole(t.deformation_floors / self.unit, 2 * _core.LARGEST_SCORE),
            least_moving=least_moving,
            origin=(geometry.root_width // 2, int(geometry.neck_row)),
            torso=geometry.torso,
            reach=geometry.reach,
            gate=gate.cascade if gate else None,
            target=target,
        )

    def __reduce__(self) -> tuple[object, ...]:
        """A worker lays the filters out for its own processor."""
        return self._remake, ()

    def read(self, table: Integers) -> Matches:
        """Makes sense of what the cascade's search or match returned."""
        geometry, parts = self.geometry, self.templates.parts
        template, place = table[:, 0], table[:, 1:4]
        part_rows = table[:, 5:].reshape(len(table), parts, 5)
        placements, part_cells = part_rows[..., :3], part_rows[..., 3:]
        cell_size = geometry.finest_cell * np.exp2(place[:, 0] / geometry.levels_per_octave)
        cells = table.take(self._point_columns, axis=1) * self._point_scale + self._point_offset
        return Matches(
            template,
            place,
            table[:, 4] * self.unit,
            placements,
            part_cells,
            cell_size,
            cells * cell_size[:, None, None],
        )

    def boxes(self, matches: Matches) -> Floats:
        """Each match's actor, as x0, y0, x1, y1. It may reach beyond the picture."""
        usual = self.templates.boxes.take(matches.template // self.templates.motions, axis=0)
        return (usual + matches.place.take(_CORNER_TWICE, axis=1)) * matches.cell_size[:, None]


def _whole(values: Floats, limit: int) -> np.ndarray:
    return np.clip(np.rint(values), -limit, limit).astype(np.int32)
