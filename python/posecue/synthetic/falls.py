"""Scripted falls, from hard ones to the braced ones that people act."""

import numpy as np

from posecue.synthetic.choreography import Choreography, Episode, Pace, Pose
from posecue.synthetic.geometry import Random, ease, mix
from posecue.synthetic.stances import (
    KNEELING,
    ON_ALL_FOURS,
    ON_THE_FLOOR,
    on_one_side,
    prone,
    seat_height,
    sitting,
    standing,
    supine,
    thigh_on,
)


def fall(rng: Random) -> Episode:
    start = rng.choice(["chair", "bed", "walking", "standing"], p=[0.2, 0.12, 0.3, 0.38])
    if start == "chair":
        body = Choreography(rng, sitting(rng, seat_height(rng)))
        poses = _off_a_chair(rng)
    elif start == "bed":
        seat = seat_height(rng)
        body = Choreography(rng, {**standing(rng), "seat": seat})
        poses = _onto_a_bed(rng, seat)
    else:
        stride = rng.uniform(0.45, 1.0) if start == "walking" else 0
        body = Choreography(rng, {**standing(rng), "stride": stride})
        ways = [_forward, _onto_the_knees, _backward, _sideways, _collapse, _crumple]
        shares = np.array([5, 5, 3, 3, 2, 4] if stride else [2, 3, 5, 4, 3, 4])
        poses = ways[rng.choice(len(ways), p=shares / shares.sum())](rng)
    body.hold(1.3)
    if start == "standing" and rng.random() < 0.35:  # A dizzy moment first.
        dizzy = {"side": rng.normal(0, 7), "lean": rng.uniform(0, 18), "tread": rng.uniform(0, 0.5)}
        body.move(0.6, {**dizzy, "arm": (0, rng.uniform(0, 60)), "forearm": (20, 150)})

    seconds = float(np.clip(rng.triangular(0.5, 1.0, 1.45) + 0.13 * (len(poses) - 3), 0.5, 1.5))
    twist = rng.normal(0, 50 if rng.random() < 0.3 and start != "bed" else 12)
    stride = body.current("stride")[0]
    for i, share in enumerate(np.linspace(0, 1, len(poses) + 1)[1:]):
        momentum = {"stride": 0, "tread": 0, "slide": 1.3 * stride * (1 - share)}
        poses[i] = {**momentum, "turn": twist * share, **poses[i]}
    with body.doing():
        body.move(seconds, *poses, pace=_dropping(rng), scatter=rng.uniform(1, 2.6))
    _settle(body)
    episode = body.episode()
    resembles = {"sit_down": episode.span} if start == "bed" else {}
    if start == "walking":
        resembles["walk"] = (0, episode.span[0] + 0.3)
    return Episode(episode.motion, episode.span, resembles)


def _dropping(rng: Random) -> Pace:
    """Ever faster until the landing, which a braced fall softens."""
    power, braced = rng.uniform(1.3, 2.0), max(rng.uniform(-0.5, 0.9), 0)
    return lambda share: mix(share**power, ease(share, 0, 1), braced)


def _settle(body: Choreography) -> None:
    """A bounce, in which legs may swing up, and then limbs that sink."""
    rng = body.rng
    landed = {name: body.current(name) for name in ("thigh", "shin", "arm", "forearm")}
    on_back = body.current("lean")[0] < -45
    kick = rng.uniform(0, 45) * rng.random() * (1 if on_back else -1)
    rebound = {"shin": landed["shin"] + kick, "thigh": landed["thigh"] + kick * on_back}
    body.move(0.16, {**rebound, "air": rng.uniform(0, 0.035)})
    body.move(rng.uniform(0.2, 0.4), {**landed, "air": 0}, scatter=2)
    roll = body.current("roll") + rng.normal(0, 12)
    body.move(rng.uniform(0.6, 1.2), {"roll": roll, "forearm": landed["forearm"], "nod": 0})


def _flailing(rng: Random) -> Pose:
    left, right = rng.uniform(-30, 120, 2)
    return {"arm": (left, right), "forearm": (left + 40, right + 40), "spread": rng.uniform(15, 60)}


def _forward(rng: Random) -> list[Pose]:
    """Nearly straight, with or without a step that comes too late."""
    step, hinge = rng.uniform(0, 55), rng.uniform(0, 25)
    tipping: Pose = {"lean": 22 + hinge, "thigh": (step - 14, -16), "shin": (-22, -30)}
    diving: Pose = {"lean": 52 + hinge, "thigh": (step / 2 - 36, -42), "shin": -62}
    return [
        {**tipping, "arm": 35, "forearm": 75, "spread": 20},
        {**diving, "arm": 45, "forearm": 60, "nod": -20},
        {**prone(rng), "roll": rng.normal(0, 18)},
    ]


def _onto_the_knees(rng: Random) -> list[Pose]:
    buckling: Pose = {"lean": rng.uniform(15, 45), "thigh": (rng.uniform(15, 55), 15), "shin": -42}
    poses: list[Pose] = [
        {**buckling, "arm": 25, "forearm": 60},
        {**KNEELING, "lean": rng.uniform(30, 60), "thigh": rng.uniform(0, 30), "arm": 40},
        {**ON_ALL_FOURS, "thigh": -25, "arm": 35, "forearm": 45},
    ]
    if rng.random() < 0.12:
        return poses
    return [*poses, {**prone(rng), "roll": rng.normal(0, 28)}]


def _backward(rng: Random) -> list[Pose]:
    lying = {**supine(rng), "roll": rng.normal(0, 16)}
    if rng.random() < 0.35:  # The feet shoot out.
        slip: Pose = {
            "lean": -15,
            "thigh": (45, 22),
            "shin": (35, 0),
            "slide": rng.uniform(0.5, 1.8),
        }
        flying: Pose = {"lean": -42, "thigh": (88, 66), "shin": (70, 45), "slide": 1.0}
        return [{**slip, **_flailing(rng)}, {**flying, **_flailing(rng)}, lying]
    fold = rng.uniform(-10, 38)
    poses: list[Pose] = [
        {"lean": fold / 2, "thigh": (42, 30), "shin": (-8, -14), **_flailing(rng)},
        {"lean": fold, "thigh": 88, "shin": rng.uniform(-10, 25), "arm": -10, "forearm": 20},
        {**ON_THE_FLOOR, "lean": fold - 38},
    ]
    return poses if rng.random() < 0.12 else [*poses, lying]


def _sideways(rng: Random) -> list[Pose]:
    give = rng.uniform(0.2, 1)  # How much the knees fold.
    tipping: Pose = {
        "topple": 16,
        "side": rng.uniform(-5, 18),
        "thigh": 28 * give,
        "shin": -26 * give,
    }
    dropping = {"topple": 52, "side": -12 * give, "thigh": 62 * give, "shin": -55 * give}
    return [
        {**tipping, "lean": 18 * give, "spread": (rng.uniform(10, 70), 35)},
        {**dropping, "lean": 28 * give, "spread": (rng.uniform(0, 60), 65), "arm": 35},
        {**on_one_side(rng), "roll": rng.normal(0, 28)},
    ]


def _collapse(rng: Random) -> list[Pose]:
    """The legs give way and the arms do nothing."""
    limp = {"arm": 5, "forearm": 12, "nod": 35}
    sagging = {**limp, "thigh": 35, "shin": -32, "lean": rng.uniform(5, 30), "topple": 4}
    heap = {"thigh": 68, "shin": -78, "lean": rng.uniform(15, 55), "topple": 16}
    keeling = {"topple": 50, "thigh": 72, "shin": -70}
    return [sagging, heap, keeling, {**on_one_side(rng), "roll": rng.normal(0, 32)}]


def _crumple(rng: Random) -> list[Pose]:
    """How people act a fall on a hard floor: into a crouch, on to the hands, then over a hip."""
    lean = rng.uniform(45, 75)
    dipping: Pose = {"lean": lean / 2, "thigh": (rng.uniform(35, 65), 35), "shin": -25, "arm": 30}
    crouching: Pose = {
        "lean": lean,
        "thigh": 88,
        "shin": rng.uniform(-65, -35),
        "arm": 35,
        "forearm": 40,
    }
    propped: Pose = {"topple": rng.uniform(20, 45), "thigh": 75, "shin": -80, "lean": lean + 5}
    curled = {**on_one_side(rng), "lean": rng.uniform(20, 65), "roll": rng.normal(0, 25)}
    if rng.random() < 0.3:  # The head and shoulders stay off the floor.
        curled |= {"side": rng.uniform(-40, -20)}
    return [dipping, crouching, propped, curled]


def _off_a_chair(rng: Random) -> list[Pose]:
    way = rng.random()
    if way < 0.4:
        slumping: Pose = {"side": rng.uniform(12, 30), "lean": rng.uniform(5, 35), "topple": 10}
        tipping: Pose = {"topple": 48, "side": 10, "seat": 0.36, "spread": (15, 55), "lap": 0}
        return [slumping, tipping, {**on_one_side(rng), "seat": 0, "roll": rng.normal(0, 22)}]
    if way < 0.85:
        pitching = {**ON_ALL_FOURS, "thigh": 35, "shin": -70, "seat": 0.3, "arm": 40, "lap": 0}
        ending = prone(rng) if rng.random() < 0.45 else on_one_side(rng)
        return [{"lean": 48, "nod": 20, "shin": -22, "lap": 0.3}, pitching, {**ending, "seat": 0}]
    sliding = {"lean": -28, "shin": 35, "slide": 0.9, "lap": 0, **_flailing(rng)}
    return [sliding, {**ON_THE_FLOOR, "lean": -40, "seat": 0.15}, {**supine(rng), "seat": 0}]


def _onto_a_bed(rng: Random, seat: float) -> list[Pose]:
    way = rng.random()
    if way < 0.3:
        tipping: Pose = {"lean": 22, "thigh": -4, "shin": -18, "arm": 35, "forearm": 80}
        diving: Pose = {"lean": 55, "thigh": -22, "shin": -42, "arm": 55}
        return [tipping, diving, {**prone(rng), "thigh": -62, "shin": -66}]
    tipping = {"lean": rng.uniform(-15, 12), "thigh": 28, "shin": -4, **_flailing(rng)}
    landing: Pose = {"lean": -25, "thigh": thigh_on(seat, 12), "shin": 12}
    if way < 0.68:
        return [tipping, landing, {**supine(rng), "thigh": 88, "shin": rng.uniform(10, 55)}]
    keeling = {**landing, "lean": 5, "topple": 22, "side": 14}
    return [{**tipping, "topple": 8}, keeling, {**on_one_side(rng), "topple": 68, "side": 18}]
