"""Motions by name, with seeded variety and no motion capture."""

import numpy as np

from posecue.synthetic import gaits, gestures
from posecue.synthetic.geometry import FORWARD, Floats, Random, ease, mix
from posecue.synthetic.motion import ELBOWS, WRISTS, Grip, Motion, held
from posecue.synthetic.posing import hang_arms, stand, trunk

GAITS = {"walk": gaits.WALK, "run": gaits.RUN}
GESTURES = {
    "wave": gestures.wave,
    "wave_both": gestures.wave_both,
    "clap": gestures.clap,
    "box": gestures.box,
    "talk": gestures.talk,
    "touch_head": gestures.touch_head,
    "idle": gestures.idle,
}
EVERYDAY = ("talk", "touch_head", "idle")  # The gestures that are no action.
_RAISING_SECONDS = 0.45
_FPS = 60.0


def scripted_motion(name: str, seconds: float, rng: Random) -> Motion:
    """One motion, under way from the first frame to the last."""
    if name in GAITS:
        return Motion(gaits.travel(rng, GAITS[name], _times(seconds)), _FPS, held(Grip.of(name)))
    return routine([(name, 0.0, seconds)], seconds, rng)


def routine(spans: list[tuple[str, float, float]], seconds: float, rng: Random) -> Motion:
    """Standing, with each (gesture, start, end) under way; arms rise before and sink after."""
    times = _times(seconds)
    rest = trunk(rng, times)
    hang_arms(rng, rest, times)
    joints = rest.copy()
    grips = []
    for name, start, end in spans:
        if name not in GESTURES:
            known = ", ".join([*GESTURES, *GAITS])
            raise ValueError(f"there is no scripted motion {name!r}; there are {known}")
        grips += [(start - _RAISING_SECONDS, Grip.of(name)), (end + _RAISING_SECONDS, Grip.RELAXED)]
        posed = rest.copy()
        GESTURES[name](rng, posed, times)
        rising = ease(times, start - _RAISING_SECONDS, start)
        amount = (rising - ease(times, end, end + _RAISING_SECONDS))[:, None, None]
        joints = mix(joints, posed, amount)
        # Hands rise in an arc in front of the body, not through the shoulder.
        lift = np.abs(posed - rest)[:, :, 1:2] * amount * (1 - amount)
        joints[:, ELBOWS + WRISTS] += 1.6 * lift[:, ELBOWS + WRISTS] * FORWARD
    return Motion(stand(rng, joints, times), _FPS, tuple(grips))


def _times(seconds: float) -> Floats:
    return np.arange(np.ceil(seconds * _FPS) + 1) / _FPS
