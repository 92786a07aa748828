"""Poses that several movements start from, pass through or end in."""

import numpy as np

from posecue.synthetic.body import ANKLE_HEIGHT
from posecue.synthetic.choreography import UPRIGHT, Pose
from posecue.synthetic.geometry import Random
from posecue.synthetic.posing import BODY

KNEELING: Pose = {"thigh": 8, "shin": -92, "lean": 12, "arm": 10, "forearm": 30}
ON_ALL_FOURS: Pose = {"thigh": 5, "shin": -92, "lean": 78, "arm": 12, "forearm": 25, "nod": -15}
ON_THE_FLOOR: Pose = {"thigh": 122, "shin": 52, "lean": -12, "arm": -35, "forearm": -20}


def standing(rng: Random) -> Pose:
    """Arms hang, or one or both carry something."""
    bent = rng.uniform(60, 125)
    forearms = [(18, 18), (18, bent), (bent, bent)][rng.choice(3, p=[0.7, 0.18, 0.12])]
    return {**UPRIGHT, "forearm": forearms, "lean": rng.uniform(-2, 8), "nod": rng.uniform(0, 20)}


def seat_height(rng: Random) -> float:
    """Of the pelvis, from a low sofa to a high bed."""
    return rng.triangular(0.42, 0.54, 0.68)


def thigh_on(seat: float, shin: float) -> float:
    """The thigh's angle that leaves the feet on the floor."""
    drop = seat - ANKLE_HEIGHT - BODY.shin * np.cos(np.radians(shin))
    return float(np.degrees(np.arccos(drop / BODY.thigh)))


def sitting(rng: Random, seat: float) -> Pose:
    shin = rng.uniform(-20, 18)
    return {
        **{"seat": seat, "thigh": thigh_on(seat, shin), "shin": shin, "splay": rng.uniform(2, 20)},
        **{"lean": rng.triangular(-25, -3, 25), "arm": 8, "forearm": 75, "spread": 13},
        "lap": float(rng.random() < 0.7),
    }


def supine(rng: Random) -> Pose:
    """Each knee may be drawn up."""
    left, right = rng.uniform(10, 50, 2) * (rng.random(2) < 0.45)
    return {
        **{"lean": -89, "thigh": (86 + left, 86 + right), "shin": (84 - left, 84 - right)},
        **{"arm": 80, "forearm": rng.uniform(80, 150), "spread": rng.uniform(10, 70)},
        **{"splay": rng.uniform(2, 16), "nod": 8, "lap": 0, "side": rng.normal(0, 7)},
    }


def prone(rng: Random) -> Pose:
    return {
        **{"lean": rng.uniform(80, 90), "thigh": -83, "shin": -88, "splay": rng.uniform(2, 16)},
        **{"arm": rng.uniform(-50, 60), "forearm": 85, "spread": rng.uniform(25, 65)},
        **{"nod": -10, "lap": 0, "side": rng.normal(0, 7)},
    }


def on_one_side(rng: Random) -> Pose:
    curl = rng.uniform(10, 75)
    return {
        **{"topple": rng.uniform(84, 92), "lean": rng.uniform(0, 35), "side": rng.uniform(-14, 0)},
        **{"thigh": (curl + rng.normal(0, 12), curl), "shin": -rng.uniform(5, 50), "splay": -3},
        **{"arm": (35, rng.uniform(50, 140)), "forearm": (80, 140), "spread": (-20, 0), "lap": 0},
    }
