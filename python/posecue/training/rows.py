"""A match's features as one row of bytes, and the SVM's weights as templates.

A row holds a shape half (root, parts, displacements) and a motion half (root, parts, a constant
for the bias). Rows of mirrored templates are mirrored back, and turned parts turned back, so that
one set of weights scores them all.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from posecue import _core
from posecue._core import MOTION_CHANNELS, PART_CELLS, SHAPE_CHANNELS
from posecue.arrays import Bytes, Floats, Integers
from posecue.detection.matcher import Matches
from posecue.model import Background, Geometry, Templates
from posecue.model.symmetry import mirror, unturn_features
from posecue.model.templates import FULL_FEATURE
from posecue.training.design import Design

# What a full feature counts as. A larger scale is regularised less.
_SCALES = {
    "root_shape": 0.3,
    "part_shape": 0.3,
    "root_motion": 0.6,
    "part_motion": 0.5,
    "deformation": 0.25 * FULL_FEATURE,
    "bias": 3.0,
}
_LEAST_STIFFNESS = 0.005


class RowLayout:
    def __init__(
        self,
        geometry: Geometry,
        designs: Sequence[Design],
        background: Background,
        cues: str = "both",
    ):
        self.geometry, self.designs = geometry, designs
        self.parts, self.motions = max(len(d.part_names) for d in designs), designs[0].motions
        root, part = (geometry.root_height, geometry.root_width), (PART_CELLS, PART_CELLS)
        self._axes = {
            "root_shape": (*root, SHAPE_CHANNELS),
            "part_shape": (self.parts, *part, SHAPE_CHANNELS),
            "deformation": (self.parts, 4),  # dx + reach, dx^2, dy + reach, dy^2
            "root_motion": (*root, MOTION_CHANNELS),
            "part_motion": (self.parts, *part, MOTION_CHANNELS),
            "bias": (),
        }
        ends = np.cumsum([math.prod(axes) for axes in self._axes.values()])
        self._columns = dict(zip(self._axes, map(slice, [0, *ends[:-1]], ends), strict=True))
        self.size, self.split = int(ends[-1]), int(self._columns["root_motion"].start)

        self.scale, mean = np.zeros((2, self.size), np.float32)
        for name, scale in _SCALES.items():
            is_left_out = {"shape": "_motion", "motion": "_shape"}.get(cues, " ") in name
            self.field(self.scale, name)[:] = 0 if is_left_out else scale / FULL_FEATURE
        for kind in ("root", "part"):
            self.field(mean, f"{kind}_shape")[:] = background.mean[:SHAPE_CHANNELS]
            self.field(mean, f"{kind}_motion")[:] = background.mean[SHAPE_CHANNELS:]
        self.field(mean, "deformation")[:] = np.tile([geometry.reach, 2], 2) / FULL_FEATURE
        self.centre = mean * FULL_FEATURE * self.scale

        # For each shape as a matcher numbers them: whose weights it has, and whether mirrored.
        firsts = np.cumsum([0, *(design.poses for design in designs)])
        self.poses = int(firsts[-1])
        self._first_poses = firsts[:-1]
        counts = [np.arange(design.shapes) for design in designs]
        self._shape_design = np.repeat(np.arange(len(designs)), [d.shapes for d in designs])
        flips, poses = np.divmod(np.concatenate(counts), np.diff(firsts)[self._shape_design])
        self._is_mirrored, self._shape_pose = flips > 0, poses + firsts[self._shape_design]
        self._mirrored_parts = np.tile(np.arange(self.parts), (len(designs), 1))
        self._usual_bytes = np.rint(mean * FULL_FEATURE).astype(np.uint8)
        # Objects have no motion, weak ones no appearance, and an action may have fewer parts.
        self._in_use = np.ones((len(designs), self.size), bool)
        for design, order, in_use in zip(designs, self._mirrored_parts, self._in_use, strict=True):
            order[: len(design.part_names)] = design.mirrored_parts
            self.field(in_use, "part_motion")[design.body_parts :] = False
            for name in ("part_shape", "deformation"):
                self.field(in_use, name)[design.seen_parts :] = False

    def field(self, rows: NDArray[Any], name: str) -> NDArray[Any]:
        """A view of one kind of feature, with its own axes."""
        return rows[..., self._columns[name]].reshape(*rows.shape[:-1], *self._axes[name] or (1,))

    def blocks(self, templates: Integers) -> tuple[Integers, Integers]:
        """Which shape weights and which motion weights score each of a matcher's templates."""
        shape, motion = np.divmod(templates, self.motions)
        return self._shape_pose[shape], self._shape_pose[shape] * self.motions + motion

    def cut(self, snippet: _core.Snippet, matches: Matches) -> Bytes:
        """Rows as the features lie. They are ready for the SVM after `straighten`."""
        geometry, count = self.geometry, len(matches)
        levels = matches.place[:, :1].repeat(self.parts) - geometry.levels_per_octave
        corners = np.column_stack([levels, matches.part_cells.reshape(-1, 2)]).astype(np.int32)
        root = snippet.windows(matches.place, geometry.root_width, geometry.root_height)
        parts = snippet.windows(corners, PART_CELLS, PART_CELLS)
        shift = matches.placements[..., :2]
        shifts = np.stack([shift + geometry.reach, shift**2], axis=-1).astype(np.uint8)
        fields = (root[0], parts[0], shifts, root[1], parts[1], np.full(count, 127, np.uint8))
        return np.hstack([field.reshape(count, -1) for field in fields])

    def straighten(self, rows: Bytes, templates: Integers, placements: Integers) -> None:
        """Undoes, in place, the parts' rotations and the templates' mirroring."""
        for rotation, degrees in enumerate(self.geometry.rotations):
            turned = placements[..., 2] == rotation
            for name in ("part_shape", "part_motion") if degrees and turned.any() else ():
                cells = self.field(rows, name)
                cells[turned] = np.minimum(unturn_features(cells[turned], degrees) + 0.5, 255)
        shapes = templates // self.motions
        flipped = np.flatnonzero(self._is_mirrored[shapes])
        swapped = flipped[:, None], self._mirrored_parts[self._shape_design[shapes[flipped]]]
        for kind in ("shape", "motion"):
            root, parts = self.field(rows, f"root_{kind}"), self.field(rows, f"part_{kind}")
            root[flipped], parts[flipped] = mirror(root[flipped]), mirror(parts[swapped])
        shifts = self.field(rows, "deformation")
        shifts[flipped] = shifts[swapped]
        shifts[flipped, :, 0] = 2 * self.geometry.reach - shifts[flipped, :, 0]
        np.copyto(rows, self._usual_bytes, where=~self._in_use[self._shape_design[shapes]])

    def templates(self, shape_weights: Floats, motion_weights: Floats) -> list[Templates]:
        """Each design's templates, mirror images included, with all floors at zero."""
        halves = [shape_weights.repeat(self.motions, axis=0), motion_weights]
        weights = np.hstack(halves).reshape(self.poses, self.motions, self.size)
        weights *= self._in_use.repeat([d.poses for d in self.designs], axis=0)[:, None]
        filters = weights * self.scale * FULL_FEATURE
        costs = -self.field(filters, "deformation")[:, 0] / FULL_FEATURE
        bias = self.field(filters, "bias")[..., 0] - weights @ self.centre
        bias -= self.geometry.reach * costs[..., ::2].sum(axis=(1, 2))[:, None]
        costs[..., 1::2] = np.maximum(costs[..., 1::2], _LEAST_STIFFNESS)
        result = []
        for design, first in zip(self.designs, self._first_poses, strict=True):
            own, parts = slice(first, first + design.poses), len(design.part_names)
            upright = replace(
                Templates.zeros(self.geometry, design.poses, self.motions, parts),
                root_shape=self.field(filters, "root_shape")[own, 0],
                root_motion=self.field(filters, "root_motion")[own],
                part_shape=self.field(filters, "part_shape")[own, 0, :parts],
                part_motion=self.field(filters, "part_motion")[own, :, :parts],
                parents=design.parents,
                anchors=design.anchors,
                deformation=costs[own, :parts],
                bias=bias[own],
                boxes=design.boxes,
            )
            mirrored = [self._mirrored(upright, design.mirrored_parts)] if design.mirror else []
            result.append(Templates.join([upright, *mirrored]))
        return result

    def _mirrored(self, t: Templates, parts: Integers) -> Templates:
        width = self.geometry.root_width
        parents = np.append(parts, -1)[t.parents[:, parts].astype(int)]
        across = np.where(parents < 0, 2 * width - PART_CELLS, 0)[..., None] * (1, 0)
        return replace(
            t,
            root_shape=mirror(t.root_shape),
            root_motion=mirror(t.root_motion),
            part_shape=mirror(t.part_shape[:, parts]),
            part_motion=mirror(t.part_motion[:, :, parts]),
            parents=parents.astype(np.float32),
            anchors=t.anchors[:, parts] * (-1, 1) + across,
            deformation=t.deformation[:, parts] * (-1, 1, 1, 1),
            boxes=t.boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1) + (width, 0, width, 0),
        )
