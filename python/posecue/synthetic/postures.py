"""Scripted movements that are easily taken for a fall, for sitting down or for standing up."""

import numpy as np

from posecue.synthetic.choreography import Choreography, Episode, Pose, steadily
from posecue.synthetic.geometry import Random
from posecue.synthetic.stances import (
    KNEELING,
    ON_ALL_FOURS,
    ON_THE_FLOOR,
    on_one_side,
    prone,
    standing,
    supine,
)

_LUNGING: Pose = {"thigh": (55, 12), "shin": (-15, -52), "lean": 25}
_ON_ONE_KNEE: Pose = {"thigh": (88, 5), "shin": (-8, -92), "lean": 20, "arm": 15, "forearm": 45}


def bend(rng: Random) -> Episode:
    """Picks something up, with knees from straight to a crouch."""
    body = _waiting(rng)
    knees = rng.uniform(0, 1) ** 1.5
    legs = {"thigh": 14 + 90 * knees, "shin": (6 - 42 * knees, 6 - 52 * knees)}
    low = {**legs, "lean": rng.uniform(70, 108) - 35 * knees, "twist": rng.normal(0, 12)}
    arms = {"arm": (rng.uniform(-25, 25), 22), "forearm": (rng.uniform(10, 60), 28)}
    with body.doing():
        body.move(rng.uniform(0.7, 1.4), {**low, **arms})
        body.move(rng.uniform(0.1, 0.9), {"arm": 20, "forearm": 35})
        body.move(rng.uniform(0.7, 1.4), standing(rng))
    return body.episode()


def squat(rng: Random) -> Episode:
    body = _waiting(rng)
    legs = {"thigh": rng.uniform(80, 118), "shin": rng.uniform(-48, -28), "splay": 16}
    arms = {"arm": rng.uniform(15, 80), "forearm": 85}
    with body.doing():
        with body.doing("sit_down"):
            body.move(rng.uniform(0.7, 1.4), {**legs, **arms, "lean": rng.uniform(18, 42)})
        body.hold(rng.uniform(0, 1.2))
        with body.doing("stand_up"):
            body.move(rng.uniform(0.7, 1.4), standing(rng))
    return body.episode()


def kneel(rng: Random) -> Episode:
    body = _waiting(rng)
    with body.doing():
        body.move(rng.uniform(1.1, 1.8), _LUNGING, _ON_ONE_KNEE)
        if rng.random() < 0.6:
            body.move(rng.uniform(0.7, 1.2), KNEELING if rng.random() < 0.5 else ON_ALL_FOURS)
    return body.episode()


def lie_on_the_floor(rng: Random) -> Episode:
    body = _waiting(rng)
    seconds = rng.uniform(2.8, 4)
    with body.doing():
        if rng.random() < 0.6:
            body.move(0.35 * seconds, _LUNGING, _ON_ONE_KNEE)
            body.move(0.25 * seconds, ON_ALL_FOURS)
            body.move(0.4 * seconds, prone(rng) if rng.random() < 0.5 else on_one_side(rng))
        else:
            with body.doing("sit_down"):
                body.move(0.33 * seconds, {"thigh": 112, "shin": -38, "lean": 42, "arm": 5})
                body.move(0.25 * seconds, {**ON_THE_FLOOR, "lean": 5})
            body.move(0.42 * seconds, supine(rng))
    return body.episode()


def get_up(rng: Random) -> Episode:
    """From lying on the floor."""
    on_back = rng.random() < 0.4
    body = Choreography(rng, supine(rng) if on_back else prone(rng))
    body.hold(1.3)
    with body.doing():
        body.move(rng.uniform(0.9, 1.5), ON_THE_FLOOR if on_back else ON_ALL_FOURS)
        with body.doing("stand_up"):
            crouching = {"thigh": 112, "shin": -38, "lean": 48, "arm": 20, "forearm": 40}
            body.move(rng.uniform(0.6, 1), crouching if on_back else _ON_ONE_KNEE)
            body.move(rng.uniform(0.9, 1.4), _LUNGING, standing(rng))
    return body.episode()


def stumble(rng: Random) -> Episode:
    stride = rng.uniform(0.5, 1)
    body = Choreography(rng, {**standing(rng), "stride": stride})
    lurch = {"lean": rng.uniform(20, 50), "side": rng.normal(0, 12), "thigh": 26, "shin": -20}
    arms = {"arm": rng.uniform(10, 70), "forearm": 80, "spread": rng.uniform(15, 55)}
    with body.doing("walk"):
        body.hold(1.3)
        with body.doing():
            body.move(rng.uniform(0.3, 0.5), {**lurch, **arms, "slide": 0.5}, scatter=2)
            body.move(rng.uniform(0.6, 1.1), {**standing(rng), "slide": 0, "stride": 0.6 * stride})
        body.hold(1.3)
    return body.episode()


def jump(rng: Random) -> Episode:
    body = _waiting(rng)
    dip, height = rng.uniform(25, 55), rng.uniform(0.08, 0.35)
    dipped = {"thigh": dip, "shin": -0.6 * dip, "lean": 0.6 * dip, "arm": -20, "forearm": 20}
    stretched = {"thigh": 3, "shin": -4, "lean": 3, "arm": rng.uniform(0, 70), "forearm": 80}
    flight = float(np.sqrt(2 * height / 9.8))
    with body.doing():
        for _ in range(rng.integers(1, 3)):
            body.move(0.35, dipped)
            body.move(0.17, {**stretched, "slide": max(rng.normal(0, 0.8), 0)}, pace=steadily)
            body.move(flight, {"air": height}, pace=lambda share: 1 - (1 - share) ** 2)
            body.move(flight, {"air": 0}, pace=lambda share: share**2)
            body.move(0.17, {**dipped, "arm": 15, "slide": 0}, pace=steadily)
        body.move(0.5, standing(rng))
    return body.episode()


def turn_round(rng: Random) -> Episode:
    body = _waiting(rng)
    turn = rng.uniform(60, 200)
    with body.doing():
        leading = {"turn": turn / 2, "twist": 18, "tread": rng.uniform(0.3, 0.6)}
        body.move(
            0.6 + turn / rng.uniform(110, 260), leading, {"turn": turn, "twist": 0, "tread": 0}
        )
    return body.episode()


def shift_weight(rng: Random) -> Episode:
    body = _waiting(rng)
    with body.doing():
        for sign in (1, -1):
            sway = sign * rng.uniform(1, 6)
            hips = {"topple": sway, "side": -rng.uniform(0.5, 2) * sway, "turn": rng.normal(0, 15)}
            pose = {**standing(rng), **hips, "lean": rng.uniform(-4, 25)}
            body.move(rng.uniform(0.7, 1.3), pose, scatter=2)
    return body.episode()


def _waiting(rng: Random) -> Choreography:
    """Standing, or just arrived."""
    if rng.random() < 0.75:
        body = Choreography(rng, standing(rng))
        body.hold(1.3)
        return body
    body = Choreography(rng, {**standing(rng), "stride": rng.uniform(0.4, 0.9)})
    with body.doing("walk"):
        body.hold(0.8)
        body.move(0.5, {"stride": 0})
    return body
