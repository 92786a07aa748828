"""Textured boxes, which furniture, doors and cars are built from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.backgrounds import as_picture
from posecue.synthetic.camera import NEAREST, Camera
from posecue.synthetic.geometry import Picture, rotated

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_TILE_METRES = 1.0


@dataclass(frozen=True)
class Block:
    centre: Floats
    reach: Floats  # Half its size along each of its axes.
    tile: Floats
    axes: Floats = field(default_factory=lambda: np.eye(3))

    @staticmethod
    def between(low: Sequence[float], high: Sequence[float], tile: Floats) -> "Block":
        return Block(np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2, tile)

    def turned(self, axis: Floats, angle: float) -> "Block":
        """About the world's origin."""
        centre, axes = rotated(self.centre, axis, angle), rotated(self.axes, axis, angle)
        return replace(self, centre=centre, axes=axes)

    def moved(self, offset: Floats) -> "Block":
        return replace(self, centre=self.centre + offset)

    def holds(self, points: Floats, margin: float = 0.0) -> Floats:
        """The share of the points that are inside it, or within `margin` of that."""
        inside = np.abs((points - self.centre) @ self.axes.T) < self.reach + margin
        return np.asarray(inside.all(axis=-1).mean())

    def entry(self, eye: Floats, rays: Floats) -> tuple[Floats, Floats]:
        """How many lengths along each ray [3, n] it is (or infinity), and each pair of faces is."""
        start = (self.axes @ (eye - self.centre)).astype(np.float32)[:, None]
        inverse = 1 / (self.axes.astype(np.float32) @ rays + 1e-9)
        middle, half = -start * inverse, self.reach.astype(np.float32)[:, None] * np.abs(inverse)
        faces = middle - half
        near = faces.max(axis=0)
        return np.where((near > 0) & (near < (middle + half).min(axis=0)), near, np.inf), faces


def hidden(blocks: Sequence[Block], camera: Camera, points: Floats) -> float:
    """The share of the points that the blocks hide."""
    rays = (points.reshape(-1, 3) - camera.position).T
    behind = [block.entry(camera.position, rays)[0] < 0.97 for block in blocks]
    return float(np.any(behind, axis=0).mean())


def draw_blocks(
    background: Picture, camera: Camera, blocks: Sequence[Block], towards_light: Floats
) -> tuple[Picture, Floats]:
    """The picture, and each pixel's metres along the line of sight (infinite with no block)."""
    picture, depths = background.copy(), np.full(background.shape, np.inf, np.float32)
    for block in blocks:
        window = _window(block, camera)
        shape = depths[window].shape
        if 0 in shape:
            continue
        rows, columns = np.mgrid[window].reshape(2, -1).astype(np.float32)
        right = (columns - (camera.width - 1) / 2) / np.float32(camera.focal)
        down = (rows - (camera.height - 1) / 2) / np.float32(camera.focal)
        rays = camera.axes.T.astype(np.float32) @ np.stack([right, down, np.ones_like(down)])
        depth, faces = block.entry(camera.position, rays)
        nearer = depth.reshape(shape) < depths[window]
        greys = _surface(block, camera, rays, faces, shape, towards_light)
        np.copyto(picture[window], greys, where=nearer)
        np.copyto(depths[window], depth.reshape(shape), where=nearer)
    return picture, depths


def _window(block: Block, camera: Camera) -> tuple[slice, slice]:
    corners = block.centre + (_CORNERS * block.reach) @ block.axes
    ahead = camera.local(corners)[:, 2] > NEAREST
    size = np.array([camera.width, camera.height])
    if not ahead.all():
        return slice(0, camera.height * int(ahead.any())), slice(0, camera.width)
    pixels = camera.project(corners)[:, :2]
    low, high = np.clip([pixels.min(axis=0), pixels.max(axis=0) + 1], 0, size).astype(int)
    return slice(low[1], high[1]), slice(low[0], high[0])


def _surface(
    block: Block, camera: Camera, rays: Floats, faces: Floats, shape: tuple[int, ...], light: Floats
) -> Picture:
    start = (block.axes @ (camera.position - block.centre)).astype(np.float32)
    near = faces.max(axis=0)
    x, y, z = start[:, None] + np.clip(near, 0, 50) * (block.axes.astype(np.float32) @ rays)
    side, top = faces[0] == near, faces[1] == near
    texels = len(block.tile) / _TILE_METRES
    u, v = (
        (texels * place % len(block.tile)).astype(np.float32).reshape(shape)
        for place in (np.where(side, z, x), np.where(top, z, y))
    )
    greys = cv2.remap(block.tile, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    lit = (0.72 + 0.4 * np.sign(start) * (block.axes @ light)).astype(np.float32)
    return as_picture(greys * np.where(side, lit[0], np.where(top, lit[1], lit[2])).reshape(shape))
