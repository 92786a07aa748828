"""Arms, hands, legs and feet as capsules."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.capsules import Capsules, capsule
from posecue.synthetic.geometry import UP, across, cross, dot, ease, mix, rotated, unit
from posecue.synthetic.motion import Grip
from posecue.synthetic.outfit import Material

# Places along a limb, counted in bones, and the radius there in metres.
ARM_PROFILE = ((0.0, 1.0, 1.3, 2.0), (0.053, 0.04, 0.041, 0.026))
LEG_PROFILE = ((0.0, 1.0, 1.35, 2.0), (0.09, 0.056, 0.056, 0.033))

# The palm's turn in radians, the fingers' length in metres, their spread and their curl.
_HAND_SHAPES = {
    Grip.RELAXED: (0.9, 0.075, 0.03, 0.6),
    Grip.SPREAD: (0.0, 0.088, 0.17, 0.05),
    Grip.FLAT: (1.45, 0.088, 0.02, 0.05),
    Grip.FIST: (0.9, 0.04, 0.0, 2.2),
}


@dataclass(frozen=True)
class Cover:
    """A sleeve or a trouser leg."""

    material: Material
    bones: float
    looseness: float
    narrowest: float  # Cloth hangs straight where the limb tapers.


def limb(
    joints: Floats,
    sides: tuple[Floats, Floats],
    profile: tuple[tuple[float, ...], tuple[float, ...]],
    girth: float,
    cover: Cover,
) -> Iterator[Capsules]:
    """`joints` is [frames, 3, 3], and `sides` orient the texture on each bone."""
    places = sorted({*profile[0], cover.bones})
    for start, end in pairwise(places):
        bone = int(start)
        first, last = (mix(joints[:, bone], joints[:, bone + 1], at - bone) for at in (start, end))
        radii = np.interp([start, end], *profile) * girth
        covered = end <= cover.bones
        if covered:
            radii = np.maximum(radii, cover.narrowest) + cover.looseness
        yield capsule(
            first,
            last,
            (radii[0], radii[1]),
            sides[bone],
            cover.material if covered else Material.SKIN,
            rows=(start * 0.6, end * 0.6),
            open_end=end == cover.bones,
        )


def hand(wrist: Floats, along: Floats, left: Floats, side: float, grip: Grip) -> Iterator[Capsules]:
    """`left` is the body's left, carried along the arm."""
    hanging = ease(-dot(along, UP), 0.3, 0.85)
    raised, relaxed = np.array(_HAND_SHAPES[grip]), np.array(_HAND_SHAPES[Grip.RELAXED])
    turn, finger, spread, curl = np.split(mix(raised, relaxed, hanging), 4, axis=1)
    thumbward = rotated(-side * across(left, along), along, -side * turn)
    palmward = side * cross(along, thumbward)
    knuckles = wrist + 0.085 * along
    thickness = 0.8 if grip is Grip.FIST else 0.5
    palm = (wrist + 0.015 * along, knuckles - 0.015 * along)
    yield capsule(*palm, (0.031, 0.043), thumbward, Material.SKIN, depth=thickness, cap=0.6)
    for place, size in ((1.5, 0.93), (0.5, 1.0), (-0.5, 0.95), (-1.5, 0.75)):
        base = knuckles + 0.02 * place * thumbward
        pointing = along * np.cos(curl) + palmward * np.sin(curl) + spread * place * thumbward
        tip = base + finger * size * unit(pointing)
        yield capsule(base, tip, (0.012, 0.009), thumbward, Material.SKIN)
    base = wrist + 0.03 * along + 0.022 * thumbward
    tip = base + 0.075 * unit(along + (0.3 + 4 * spread) * thumbward + 0.4 * palmward)
    yield capsule(base, tip, (0.017, 0.01), palmward, Material.SKIN)


def foot(knee: Floats, ankle: Floats, left: Floats, side: float) -> Capsules:
    shin = unit(knee - ankle)
    # A foot lies flat while it bears weight, and follows the shin once it is lifted or laid down.
    free = np.maximum(ease(ankle[:, 1:2], 0.09, 0.2), ease(-shin[:, 1:2], -0.45, -0.25))
    up = unit(mix(UP, shin, 0.15 + 0.85 * free))
    forward = unit(cross(left, up) + 0.2 * side * left)
    heel = ankle - 0.035 * up - 0.015 * forward
    toe = ankle - 0.05 * up + 0.15 * forward
    return capsule(heel, toe, (0.047, 0.039), left, Material.SHOE, depth=0.92)
