"""A fixed camera, a background and a light: draws solids into pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from posecue._core.render import TEXTURE_SIDE, draw_capsules
from posecue.arrays import Flags, Floats
from posecue.synthetic.camera import Camera
from posecue.synthetic.capsules import Capsules
from posecue.synthetic.figure import Figure
from posecue.synthetic.geometry import UP, Picture, Random, dot, unit

_SHADOW_SHRINK = 4  # Shadows are soft, so they are drawn small.
_RAMP = (np.indices((1, TEXTURE_SIDE, TEXTURE_SIDE))[1] * 256 // TEXTURE_SIDE).astype(np.uint8)


@dataclass(frozen=True)
class Light:
    towards: Floats  # A unit vector in the world.
    strength: float = 0.6
    ambient: float = 0.6
    shadow: float = 0.0  # How much of the background's light a shadow takes.
    wall: float | None = None  # Metres behind the figure of a wall that takes it, not the floor.

    @staticmethod
    def random(rng: Random, camera: Camera) -> "Light":
        right, _, sight = camera.axes
        wall = rng.uniform(0.3, 1.0) if rng.random() < 0.3 and sight[1] > -0.3 else None
        frontal = rng.uniform(1.0, 2.5) if wall else rng.uniform(-0.3, 1.2)
        strength = rng.uniform(0.25, 0.9)
        return Light(
            towards=unit(rng.normal(0, 0.7) * right + rng.uniform(0.4, 1.3) * UP - frontal * sight),
            strength=strength,
            ambient=rng.uniform(0.85, 1.1) - 0.6 * strength,
            shadow=rng.uniform(0.08, 0.3 if wall else 0.55) if rng.random() < 0.7 else 0.0,
            wall=wall,
        )


@dataclass(frozen=True)
class Stage:
    camera: Camera
    background: Picture
    light: Light
    shutter: float = 1 / 100  # Seconds.
    depths: Floats | None = None  # Of the furniture in the background, which can hide a solid.

    def film(self, figures: list[Figure], times: Floats) -> Iterator[Picture]:
        if not figures:
            return iter([self.background] * len(times))
        solids: list[Capsules] = []
        tiles: list[Picture] = []
        for figure in figures:
            solid = figure.capsules(np.concatenate([times, times - self.shutter]))
            solids.append(replace(solid, texture=solid.texture + len(tiles)))
            distance = np.abs(self.camera.local(solid.ends)[..., 2]).mean()
            tiles.extend(figure.outfit.tiles_at(self.camera.focal / distance))
        both = Capsules.joined(solids)
        return self.draw(both[: len(times)], both.ends[len(times) :], np.array(tiles))

    def draw(self, solid: Capsules, earlier_ends: Floats, tiles: Picture) -> Iterator[Picture]:
        """`earlier_ends` are where the capsules were when the shutter opened."""
        towards = (self.camera.axes @ self.light.towards * self.light.strength).tolist()
        rows = solid.rows(self.camera, earlier_ends)
        backgrounds = self._shadowed(solid, tiles)
        for background, frame_rows, hidden in zip(
            backgrounds, rows, self._hidden(solid), strict=True
        ):
            picture = draw_capsules(background, frame_rows, tiles, towards, self.light.ambient)
            yield picture if hidden is None else np.where(hidden, background, picture)

    def _hidden(self, solid: Capsules) -> Iterator[Flags | None]:
        """The rasteriser returns no depth, so capsules are drawn again with theirs as a grey."""
        if self.depths is None:
            yield from [None] * len(solid.ends)
            return
        distances = self.camera.local(solid.ends)[..., 2] - 0.8 * solid.radii
        near, span = distances.min(), np.ptp(distances) + 1e-3
        # Tiles repeat, so a margin keeps the caps from wrapping round.
        shaded = replace(solid, texture_rows=0.15 + 0.7 * (distances - near) / span)
        rows = replace(shaded, texture=0 * solid.texture).rows(self.camera, solid.ends)
        limit = 256 * (0.15 + 0.7 * (self.depths - near) / span)
        limit = np.clip(limit, 0, 255).astype(np.uint8)
        far = np.full_like(self.background, 255)
        for frame_rows in rows:
            greys = draw_capsules(far, frame_rows, _RAMP, (0, 0, 0), 1)
            yield cv2.erode(greys, np.ones((3, 3), np.uint8)) > limit

    def _shadowed(self, solid: Capsules, tiles: Picture) -> Iterator[Picture]:
        camera, light = self.camera, self.light
        if not light.shadow:
            yield from [self.background] * len(solid.ends)
            return
        normal, level = UP, 0.0
        if light.wall is not None:
            normal = -camera.axes[2]
            level = float(dot(solid.ends, normal).min()) - light.wall
        drop = (dot(solid.ends, normal) - level) / dot(light.towards, normal)
        cast = replace(solid, ends=solid.ends - drop * light.towards)
        cast = replace(cast, axes=cast.axes - 0.7 * dot(cast.axes, normal) * normal)
        width, height = camera.width // _SHADOW_SHRINK, camera.height // _SHADOW_SHRINK
        small = replace(camera, focal=camera.focal / _SHADOW_SHRINK, width=width, height=height)
        lit = np.full((height, width), 255, np.uint8)
        dark = np.full_like(tiles, round(255 * (1 - light.shadow)))
        for rows in cast.rows(small, cast.ends):
            shade = cv2.blur(draw_capsules(lit, rows, dark, (0, 0, 0), 1), (3, 3))
            shade = cv2.resize(shade, (camera.width, camera.height))
            yield np.asarray(cv2.multiply(self.background, shade, scale=1 / 255), np.uint8)
