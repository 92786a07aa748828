"""Scripted movements on to, off and on chairs and beds."""

from posecue.synthetic.choreography import Choreography, Episode, Pose
from posecue.synthetic.geometry import Random
from posecue.synthetic.stances import on_one_side, seat_height, sitting, standing, supine, thigh_on


def sit_down(rng: Random) -> Episode:
    seat, approach = seat_height(rng), rng.random()
    stride = rng.uniform(0.4, 0.85) if approach < 0.4 else 0
    body = Choreography(rng, {**standing(rng), "seat": seat, "stride": stride})
    turn = rng.uniform(50, 180) if approach < 0.55 else 0
    if turn:
        with body.doing("walk"):
            body.hold(0.8)
            body.move(0.45 + turn / 250, {"stride": 0, "tread": 0.5, "turn": 0.8 * turn})
    else:
        body.hold(1.3)
    first, second, landed = _lowering(rng, seat)
    seated = _sitting_back(rng, seat, landed)
    with body.doing():
        body.move(_seconds(rng), {**first, "tread": 0, "turn": turn}, second, landed, seated)
    if rng.random() < 0.5:
        body.move(rng.uniform(0.6, 1.2), sitting(rng, seat))
    return body.episode()


def stand_up(rng: Random) -> Episode:
    seat = seat_height(rng)
    last, second, landed = _lowering(rng, seat)
    body = Choreography(rng, sitting(rng, seat))
    body.hold(0.8)
    body.move(0.5, {"thigh": landed["thigh"], "shin": landed["shin"]})  # The feet draw in.
    stride = rng.uniform(0.4, 0.9) if rng.random() < 0.45 else 0
    turn = rng.normal(0, 50)
    with body.doing():
        risen = {**standing(rng), "stride": stride * 0.4, "turn": turn * 0.2}
        body.move(_seconds(rng), landed, second, last, risen)
    if stride:
        with body.doing("walk"):
            body.move(0.7, {"stride": stride, "turn": turn})
            body.hold(0.7)
    return body.episode()


def lie_on_a_bed(rng: Random) -> Episode:
    """Sits first, unless already seated."""
    seat, seated = seat_height(rng), rng.random() < 0.55
    body = Choreography(rng, sitting(rng, seat) if seated else {**standing(rng), "seat": seat})
    body.hold(1.3)
    with body.doing():
        if not seated:
            with body.doing("sit_down"):
                body.move(rng.uniform(1, 1.4), *_lowering(rng, seat), sitting(rng, seat))
            body.hold(rng.uniform(0, 0.3))
        body.move(rng.uniform(2, 3 if seated else 2.3), *_reclining(rng))
    return body.episode()


def sit_up(rng: Random) -> Episode:
    """From lying on a bed to sitting on its edge."""
    seat = seat_height(rng)
    propped, low, lying = _reclining(rng)
    body = Choreography(rng, {**propped, **low, **lying, "seat": seat})
    body.hold(1.3)
    with body.doing():
        upright = {**sitting(rng, seat), "topple": 0, "side": 0, "turn": 0}
        body.move(rng.uniform(1.4, 3), low, propped, upright)
    return body.episode()


def shift_in_a_chair(rng: Random) -> Episode:
    """Leans forward, back or aside, or reaches for the floor."""
    seat = seat_height(rng)
    body = Choreography(rng, sitting(rng, seat))
    body.hold(1.3)
    with body.doing():
        for _ in range(2):
            leaning = {"lean": rng.uniform(-25, 65), "side": rng.normal(0, 13)}
            arms = {"arm": (10, rng.uniform(0, 70)), "forearm": (70, rng.uniform(20, 120))}
            turned = {"twist": rng.normal(0, 20), "lap": float(rng.random() < 0.4)}
            body.move(rng.uniform(0.6, 1.3), {**leaning, **arms, **turned})
            body.hold(rng.uniform(0, 0.4))
    return body.episode()


def _seconds(rng: Random) -> float:
    return rng.triangular(0.8, 1.3, 2.2)


def _lowering(rng: Random, seat: float) -> list[Pose]:
    """Three poses between standing and sitting back, the last with the pelvis on the seat."""
    lean, shin, side = rng.triangular(12, 36, 58), rng.uniform(-24, -4), rng.normal(0, 4)
    thigh, splay = thigh_on(seat, shin), rng.uniform(3, 16)
    on_thighs: Pose = {"lap": 1}
    on_armrests: Pose = {"lap": 0, "arm": -32, "forearm": 15, "spread": 24}
    ahead: Pose = {"lap": 0, "arm": rng.uniform(15, 55), "forearm": rng.uniform(60, 100)}
    hanging: Pose = {"lap": 0, "arm": 5, "forearm": 30}
    hands = [on_thighs, on_armrests, ahead, hanging][rng.choice(4, p=[0.35, 0.27, 0.16, 0.22])]
    return [
        {"lean": 0.55 * lean, "thigh": 0.3 * thigh, "shin": 0.7 * shin, "lap": 0.2, "nod": 10},
        {"lean": lean, "thigh": 0.68 * thigh, "shin": shin - 3, "side": side, **hands},
        {"lean": 0.85 * lean, "thigh": thigh, "shin": shin, "splay": splay, "nod": -8, **hands},
    ]


def _sitting_back(rng: Random, seat: float, landed: Pose) -> Pose:
    return {**sitting(rng, seat), "thigh": landed["thigh"], "shin": landed["shin"]}


def _reclining(rng: Random) -> list[Pose]:
    """From a bed's edge, down on an elbow while the legs come up."""
    if rng.random() < 0.5:
        return [
            {"topple": 14, "side": 16, "thigh": 85, "shin": 0, "lap": 0, "spread": (10, 40)},
            {"topple": 58, "side": 2, "thigh": 75, "shin": -10, "arm": 35, "forearm": 90},
            on_one_side(rng),
        ]
    turn = rng.uniform(50, 95)
    return [
        {"lean": -18, "turn": 0.45 * turn, "thigh": 104, "shin": 30, "lap": 0, "arm": -35},
        {"lean": -48, "turn": turn, "thigh": 116, "shin": 66, "arm": -20, "forearm": 80},
        supine(rng),
    ]
