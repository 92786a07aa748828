"""A clothed body in motion, as capsules."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.skeleton import Joint
from posecue.synthetic import limbs
from posecue.synthetic.body import Body
from posecue.synthetic.capsules import Capsules, capsule
from posecue.synthetic.geometry import across, carried, cross, mix, rotated, unit
from posecue.synthetic.motion import (
    ARMS,
    HIPS,
    KNEES,
    LEGS,
    SHOULDERS,
    SIDES,
    Grip,
    Motion,
    body_axes,
)
from posecue.synthetic.outfit import Bag, Material, Outfit


@dataclass(frozen=True)
class Figure:
    body: Body
    outfit: Outfit
    motion: Motion  # Already retargeted to the body.
    wrist_swing: float = 0.8  # How much an open hand exaggerates its forearm's swing.
    gaze: float = 0.0  # Radians by which the head is turned to the left.

    def capsules(self, times: Floats) -> Capsules:
        """The hands keep the grip that they have at the first of the times."""
        joints = self.motion.at(times)
        parts = (self._trunk(joints), self._head(joints), self._arms(joints, times))
        groups = (*parts, self._legs(joints), self._bag(joints))
        return Capsules.joined([part for group in groups for part in group])

    def _bag(self, joints: Floats) -> Iterator[Capsules]:
        if self.outfit.bag is None:
            return
        left, up, forward = body_axes(joints, SHOULDERS)
        if self.outfit.bag is Bag.BACK:
            top = joints[:, Joint.NECK] - 0.12 * up - 0.17 * self.body.girth * forward
            yield capsule(top, top - 0.24 * up, (0.14, 0.16), left, Material.SHOE, depth=0.65)
            return
        side = 1 if self.outfit.bag is Bag.LEFT_HIP else -1
        top = joints[:, Joint.PELVIS] + 0.1 * up + side * 0.22 * self.body.girth * left
        radii = (0.14, 0.16)
        yield capsule(top, top - 0.16 * up, radii, forward, Material.SHOE, depth=0.4, cap=0.3)

    def _trunk(self, joints: Floats) -> Iterator[Capsules]:
        body, outfit = self.body, self.outfit
        left, up, forward = body_axes(joints, SHOULDERS)
        hip_left = body_axes(joints, HIPS)[0]
        neck, pelvis = joints[:, Joint.NECK], joints[:, Joint.PELVIS]
        chest = neck - 0.105 * up + 0.008 * forward
        waist = pelvis + 0.18 * up + 0.018 * forward
        chest_radius = 0.152 * body.girth**0.7 + outfit.looseness
        waist_radius = 0.135 * body.girth**0.7 * body.belly + 1.4 * outfit.looseness
        hip_radius = body.hip_width / 2 + 0.078 * body.girth
        depth = 0.72 * body.belly

        radii = (chest_radius, waist_radius)
        yield capsule(
            chest, waist, radii, left, Material.SHIRT, depth=depth, cap=0.85, rows=(0.2, 0.62)
        )
        radii = (min(waist_radius, hip_radius) - 0.015, hip_radius - 0.005)
        yield capsule(waist, pelvis, radii, hip_left, Material.TROUSERS, depth=0.62, cap=0.5)

        thighs = unit(joints[:, KNEES].mean(axis=1) - pelvis)
        hem_radius = hip_radius + 0.012 + outfit.looseness
        hem = pelvis - min(outfit.hem, 0.08) * up
        radii = (waist_radius, hem_radius + 0.1 * min(outfit.hem, 0))
        yield capsule(
            waist,
            hem,
            radii,
            hip_left,
            Material.SHIRT,
            depth=depth,
            rows=(0.62, 0.95),
            open_end=True,
        )
        tail = max(outfit.skirt, outfit.hem)
        if tail > 0.1:
            material = Material.TROUSERS if outfit.skirt else Material.SLEEVE
            radii = (hem_radius - 0.008, hem_radius + 0.12 * tail)
            hem = pelvis + tail * thighs
            yield capsule(pelvis, hem, radii, hip_left, material, depth=0.9, cap=0.3, open_end=True)

        nape = neck + 0.02 * up - 0.01 * forward
        radii = (0.068 + outfit.looseness, 0.047 * body.girth + outfit.looseness)
        for shoulder in SHOULDERS:
            tip = mix(joints[:, shoulder], neck, 0.06) - 0.018 * up
            yield capsule(nape, tip, radii, up, Material.SLEEVE, depth=1.1, rows=(0.0, 0.3))
        if outfit.hood:
            collar = nape + 0.055 * up - 0.04 * forward
            yield capsule(
                collar - 0.05 * left, collar + 0.05 * left, (0.06, 0.06), up, Material.SLEEVE
            )

    def _head(self, joints: Floats) -> Iterator[Capsules]:
        size, outfit = self.body.head, self.outfit
        neck, centre = joints[:, Joint.NECK], joints[:, Joint.HEAD]
        body_left, body_up, body_forward = body_axes(joints, SHOULDERS)
        up = unit(unit(centre - neck) - 0.1 * body_forward)
        left = rotated(across(body_left, up), up, self.gaze)
        forward = cross(left, up)

        def at(height: float, ahead: float) -> Floats:
            return centre + size * (height * up + ahead * forward)

        throat = neck + 0.01 * body_up + 0.012 * body_forward
        radius = 0.054 * self.body.girth**0.5
        yield capsule(throat, at(-0.03, -0.012), (radius * 1.1, radius), left, Material.SKIN)
        radii = (0.076 * size, 0.056 * size)
        skull = (at(0.035, 0), at(-0.055, 0.022))
        yield capsule(*skull, radii, left, Material.FACE, depth=1.22, rows=(0.33, 0.73))
        yield capsule(at(0.0, 0.085), at(-0.025, 0.096), (0.008, 0.014), left, Material.SKIN)
        ears = (at(-0.005, -0.005) - 0.073 * size * left, at(-0.005, -0.005) + 0.073 * size * left)
        yield capsule(*ears, (0.028, 0.028), up, Material.SKIN, depth=0.6, cap=0.4)
        radius = 0.078 * size * outfit.hair_volume
        crown = at(0.052, -0.016)
        yield capsule(
            crown,
            at(0.04, -0.024),
            (radius, radius),
            left,
            Material.HAIR,
            depth=1.12,
            cap=0.9,
            rows=(0, 0.03),
        )
        if outfit.hair_length:
            tips = at(0.0, -0.05 - 0.15 * outfit.hair_length) - outfit.hair_length * body_up
            radii = (radius * 1.1, radius * 1.2)
            yield capsule(at(0.035, -0.025), tips, radii, left, Material.HAIR, depth=0.8, cap=0.5)

    def _arms(self, joints: Floats, times: Floats) -> Iterator[Capsules]:
        left, up, forward = body_axes(joints, SHOULDERS)
        outfit, grip = self.outfit, self.motion.grip_at(times[0])
        sleeve = limbs.Cover(Material.SLEEVE, outfit.sleeves, outfit.looseness * 0.8, 0.032)
        nearby = np.stack([self.motion.at(times + step) for step in (-0.04, -0.17, 0.0, 0.17)])
        swing = self.wrist_swing * (1.0 if grip is Grip.SPREAD else 0.25)
        for side, (shoulder, elbow, wrist) in zip(SIDES, ARMS, strict=True):
            upper = unit(joints[:, elbow] - joints[:, shoulder])
            forearms = unit(nearby[:, :, wrist] - nearby[:, :, elbow])
            forearm = forearms[2]
            # Frames are carried from the middle of a bone's range, so they never flip.
            sides = (
                carried(up, unit(forward + side * left), upper),
                carried(left, forward, forearm),
            )
            arm = joints[:, [shoulder, elbow, wrist]]
            arm[:, 0] += 0.022 * upper  # Or the shoulder would be square.
            yield from limbs.limb(arm, sides, limbs.ARM_PROFILE, self.body.girth, sleeve)
            along = unit(forearm + swing * (forearms[0] - forearms[1:].mean(axis=0)))
            yield from limbs.hand(joints[:, wrist], along, sides[1], side, grip)

    def _legs(self, joints: Floats) -> Iterator[Capsules]:
        left = body_axes(joints, HIPS)[0]
        outfit = self.outfit
        trousers = limbs.Cover(Material.TROUSERS, outfit.trousers, outfit.looseness * 0.7, 0.046)
        for side, indices in zip(SIDES, LEGS, strict=True):
            leg = joints[:, list(indices)]
            # The thigh's flesh starts below the joint, or it would bulge through the shirt.
            leg[:, 0] = mix(leg[:, 0], leg[:, 1], 0.12) - 0.01 * side * left
            yield from limbs.limb(leg, (left, left), limbs.LEG_PROFILE, self.body.girth, trousers)
            yield limbs.foot(leg[:, 1], leg[:, 2], left, side)
