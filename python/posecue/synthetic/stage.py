"""A fixed camera, a background and a light: draws solids into pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from posecue._core.render import draw_capsules
from posecue.synthetic.camera import Camera
from posecue.synthetic.capsules import Capsules
from posecue.synthetic.figure import Figure
from posecue.synthetic.geometry import UP, Floats, Picture, Random, dot, unit

_SHADOW_SHRINK = 4  # Shadows are soft, so they are drawn small.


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
        wall = rng.uniform(0.3, 1.0) if rng.random() < 0.35 else None
        frontal = rng.uniform(1.0, 2.5) if wall else rng.uniform(-0.3, 1.2)
        strength = rng.uniform(0.25, 0.9)
        return Light(
            towards=unit(rng.normal(0, 0.7) * right + rng.uniform(0.4, 1.3) * UP - frontal * sight),
            strength=strength,
            ambient=rng.uniform(0.85, 1.1) - 0.6 * strength,
            shadow=rng.uniform(0.08, 0.3 if wall else 0.55) if rng.random() < 0.55 else 0.0,
            wall=wall,
        )


@dataclass(frozen=True)
class Stage:
    camera: Camera
    background: Picture
    light: Light
    shutter: float = 1 / 100  # Seconds.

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
        for background, frame_rows in zip(self._shadowed(solid, tiles), rows, strict=True):
            yield draw_capsules(background, frame_rows, tiles, towards, self.light.ambient)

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
