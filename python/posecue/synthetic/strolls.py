"""Walking as people do indoors: slowly or briskly, round corners, and not for long."""

from posecue.synthetic.choreography import Choreography, Episode
from posecue.synthetic.geometry import Random
from posecue.synthetic.stances import standing


def stroll(rng: Random) -> Episode:
    """Starts from rest and stops again."""
    body = Choreography(rng, standing(rng))
    haste = rng.triangular(0, 0.35, 1)
    body.cadence = 0.62 + 0.5 * haste + rng.uniform(-0.05, 0.07)
    stride = 0.42 + 0.68 * haste + rng.uniform(-0.04, 0.08)
    stoop = {"lean": rng.triangular(0, 3, 20), "nod": rng.uniform(0, 25)}
    turn = rng.normal(0, 80 if rng.random() < 0.45 else 6)
    body.hold(1.3)
    body.move(0.2, {"stride": 0.4 * stride})
    with body.doing():
        body.move(0.35, {"stride": stride, **stoop})
        body.move(rng.uniform(1.2, 3), {"turn": turn})
        body.move(0.35, {"stride": 0.4 * stride})
    body.move(0.25, {"stride": 0})
    return body.episode()
