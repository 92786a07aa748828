"""Solids made of capsules, and their projection into the rasteriser's rows."""

from dataclasses import dataclass, fields

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.camera import NEAREST, Camera
from posecue.synthetic.geometry import across, cross, unit


@dataclass(frozen=True)
class Capsules:
    """Each array is [frames, capsules, ...], in the world."""

    ends: Floats  # [.., 2, 3]
    radii: Floats  # [.., 2]
    axes: (
        Floats  # [.., 3, 3]: to the side, to the front and along, each times its share of a radius
    )
    texture_rows: Floats  # [.., 2]
    texture: Floats  # [.., 1]
    open_end: Floats  # [.., 1]

    @staticmethod
    def joined(parts: "list[Capsules]") -> "Capsules":
        names = [field.name for field in fields(Capsules)]
        return Capsules(*(np.concatenate([getattr(p, name) for p in parts], 1) for name in names))

    def __getitem__(self, frames: slice) -> "Capsules":
        return Capsules(*(getattr(self, field.name)[frames] for field in fields(self)))

    def rows(self, camera: Camera, earlier_ends: Floats) -> Floats:
        """The layout of `Capsule` in cpp/render, smeared by the movement since `earlier_ends`."""
        local = camera.local(self.ends)
        distance = np.maximum(local[..., 2:], NEAREST)
        centres = camera.project(self.ends)
        radii = self.radii[..., None] * camera.focal / distance * (distance > NEAREST)
        smear = (centres - camera.project(earlier_ends))[..., :2]
        ends = np.concatenate([centres, radii, smear, self.texture_rows[..., None]], axis=-1)

        # Away from the picture's centre, a capsule is seen from the side.
        axes = self.axes @ camera.axes.T
        slant = (local[..., :2] / distance).mean(axis=-2, keepdims=True)
        axes[..., :2] -= slant * axes[..., 2:]
        flat = [array.reshape(*array.shape[:2], -1) for array in (ends, axes)]
        return np.concatenate([*flat, self.texture, self.open_end], axis=-1, dtype=np.float32)


def capsule(
    start: Floats,
    end: Floats,
    radii: tuple[float, float],
    side: Floats,
    texture: int,
    *,
    depth: float = 1.0,
    cap: float = 1.0,
    rows: tuple[float, float] = (0.0, 1.0),
    open_end: bool = False,
) -> Capsules:
    """A capsule in every frame. `radii` lie along `side`; `depth` and `cap` are shares of them."""
    along = unit(end - start)
    side = across(side, along)
    axes = np.stack([side, depth * cross(along, side), cap * along], axis=1)
    constants = (rows, [texture], [open_end])
    return Capsules(
        np.stack([start, end], axis=1)[:, None],
        np.full((len(start), 1, 2), radii),
        axes[:, None],
        *(np.full((len(start), 1, len(values)), values, float) for values in constants),
    )
