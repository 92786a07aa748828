"""Moving pose templates: shapes with parts, each with its motion templates."""

from dataclasses import dataclass

import numpy as np

from posecue._core import MOTION_CHANNELS, PART_CELLS, SHAPE_CHANNELS
from posecue.arrays import Floats
from posecue.model.geometry import Geometry

FULL_FEATURE = 127
"""The stored byte that a filter reads as 1."""


@dataclass(frozen=True, eq=False)
class Templates:
    """Template t is motion `t % motions` on shape `t // motions`. `layout` gives the axes."""

    root_shape: Floats
    root_motion: Floats
    part_shape: Floats
    part_motion: Floats
    parents: Floats  # -1, or for a contextual object the earlier part that it hangs on
    anchors: Floats  # a part's corner from its parent's or the root's, in whole part cells
    deformation: Floats  # the costs of dx, dx^2, dy, dy^2
    bias: Floats
    boxes: Floats  # the actor's usual extent, in cells from the root's corner
    score_floors: Floats  # the least score after the root and after each part
    deformation_floors: Floats  # the least score so far, less a displacement's cost

    @staticmethod
    def layout(
        geometry: Geometry, shapes: int, motions: int, parts: int
    ) -> dict[str, tuple[int, ...]]:
        root, part = (geometry.root_height, geometry.root_width), (PART_CELLS, PART_CELLS)
        return {
            "root_shape": (shapes, *root, SHAPE_CHANNELS),
            "root_motion": (shapes, motions, *root, MOTION_CHANNELS),
            "part_shape": (shapes, parts, *part, SHAPE_CHANNELS),
            "part_motion": (shapes, motions, parts, *part, MOTION_CHANNELS),
            "parents": (shapes, parts),
            "anchors": (shapes, parts, 2),
            "deformation": (shapes, parts, 4),
            "bias": (shapes, motions),
            "boxes": (shapes, 4),
            "score_floors": (shapes, motions, parts + 1),
            "deformation_floors": (shapes, motions, parts),
        }

    @classmethod
    def zeros(cls, geometry: Geometry, shapes: int, motions: int, parts: int) -> "Templates":
        layout = cls.layout(geometry, shapes, motions, parts)
        arrays = {name: np.zeros(axes, np.float32) for name, axes in layout.items()}
        return cls(**arrays | {"parents": arrays["parents"] - 1})

    @classmethod
    def join(cls, sets: "list[Templates]") -> "Templates":
        """All the sets' shapes in one, padded with idle parts and with motions that never match."""
        motions, parts = max(t.motions for t in sets), max(t.parts for t in sets)
        padded = [vars(t._padded(motions, parts)) for t in sets]
        return cls(**{name: np.concatenate([t[name] for t in padded]) for name in padded[0]})

    @property
    def shapes(self) -> int:
        return len(self.bias)

    @property
    def motions(self) -> int:
        return self.bias.shape[1]

    @property
    def parts(self) -> int:
        return self.anchors.shape[1]

    @property
    def count(self) -> int:
        return self.bias.size

    def corners(self) -> Floats:
        """Where each part rests, from the root's corner."""
        corners, shapes = self.anchors.copy(), np.arange(self.shapes)
        for part, parents in enumerate(self.parents.T.astype(int)):
            corners[:, part] += corners[shapes, parents] * (parents[:, None] >= 0)
        return corners

    def _padded(self, motions: int, parts: int) -> "Templates":
        def grow(array: Floats, *more: int, value: float = 0) -> Floats:
            widths = [(0, n) for n in (0, *more)] + [(0, 0)] * (array.ndim - len(more) - 1)
            return np.pad(array, widths, constant_values=value)

        m, p = motions - self.motions, parts - self.parts
        floors = np.pad(self.score_floors, [(0, 0), (0, 0), (0, p)], mode="edge")
        # With any displacement too dear, an idle part is tried in one place only.
        idle_costs = np.tile(np.array([0, 1, 0, 1], np.float32), (self.shapes, p, 1))
        deformation_floors = np.concatenate(
            [self.deformation_floors, floors[..., self.parts + 1 :]], axis=2
        )
        return Templates(
            root_shape=self.root_shape,
            root_motion=grow(self.root_motion, m),
            part_shape=grow(self.part_shape, p),
            part_motion=grow(self.part_motion, m, p),
            parents=grow(self.parents, p, value=-1),
            anchors=grow(self.anchors, p),
            deformation=np.concatenate([self.deformation, idle_costs], axis=1),
            bias=grow(self.bias, m),
            boxes=self.boxes,
            score_floors=grow(floors, m, value=np.inf),
            deformation_floors=grow(deformation_floors, m),
        )
