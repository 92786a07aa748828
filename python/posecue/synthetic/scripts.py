"""Motions by name, with seeded variety and no motion capture."""

from dataclasses import replace

import numpy as np

from posecue.arrays import Floats
from posecue.synthetic import chores, falls, gaits, gestures, postures, sitting
from posecue.synthetic.choreography import Episode, Span
from posecue.synthetic.geometry import FORWARD, Random, ease, mix
from posecue.synthetic.motion import ELBOWS, WRISTS, Grip, Motion, held
from posecue.synthetic.posing import hang_arms, stand, trunk
from posecue.synthetic.rig import FPS

GAITS = {"walk": gaits.WALK, "run": gaits.RUN}
CHORES = {
    "type": chores.type_keys,
    "sign": chores.sign,
    "point": chores.point,
    "stretch": chores.stretch,
    "drink": chores.drink,
    "scratch": chores.scratch,
    "sweep": chores.sweep,
}
GESTURES = {
    "wave": gestures.wave,
    "wave_both": gestures.wave_both,
    "clap": gestures.clap,
    "box": gestures.box,
    "talk": gestures.talk,
    "touch_head": gestures.touch_head,
    "idle": gestures.idle,
    **CHORES,
}
ONE_OFFS = {"sit_down": sitting.sit_down, "stand_up": sitting.stand_up, "fall": falls.fall}
LOOK_ALIKES = {
    "lie_down": postures.lie_on_the_floor,
    "lie_on_bed": sitting.lie_on_a_bed,
    "sit_up": sitting.sit_up,
    "shift_in_chair": sitting.shift_in_a_chair,
    "get_up": postures.get_up,
    "bend": postures.bend,
    "squat": postures.squat,
    "kneel": postures.kneel,
    "stumble": postures.stumble,
    "jump": postures.jump,
    "turn": postures.turn_round,
    "shift_weight": postures.shift_weight,
}
EPISODES = {**ONE_OFFS, **LOOK_ALIKES}
EVERYDAY = ("talk", "touch_head", "idle")  # The commonest gestures that are no action.
_RAISING_SECONDS = 0.45
_LEAD_SECONDS = 1.0


def scripted_motion(name: str, seconds: float, rng: Random) -> Motion:
    """A gait or gesture under way from the first frame to the last, or an episode done once."""
    if name in EPISODES:
        return performed_once(name, seconds, rng)[0]
    if name in GAITS:
        return Motion(gaits.travel(rng, GAITS[name], _times(seconds)), FPS, held(Grip.of(name)))
    return routine([(name, 0.0, seconds)], seconds, rng)


def performed_once(name: str, seconds: float, rng: Random) -> tuple[Motion, Span]:
    """An episode that begins after a second, and when it happens. The last pose is held."""
    episode = _on_the_spot(name, rng)
    start, end = episode.span
    lead = min(_LEAD_SECONDS, seconds / 3)
    joints = episode.motion.at(_times(seconds) + start - lead)
    return replace(episode.motion, joints=joints, fps=FPS), (lead, lead + end - start)


def _on_the_spot(name: str, rng: Random) -> Episode:
    """Of a few tries, the first that shows nothing else."""
    for _ in range(20):
        episode = EPISODES[name](rng)
        if not episode.resembles:
            break
    return episode


def routine(spans: list[tuple[str, float, float]], seconds: float, rng: Random) -> Motion:
    """Standing, with each (gesture, start, end) under way; arms rise before and sink after."""
    times = _times(seconds)
    rest = trunk(rng, times)
    hang_arms(rng, rest, times)
    joints = rest.copy()
    grips = []
    for name, start, end in spans:
        if name in GAITS or name in EPISODES:
            raise ValueError(f"a routine is made of gestures, and {name!r} is none")
        if name not in GESTURES:
            known = ", ".join([*GESTURES, *GAITS, *EPISODES])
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
    return Motion(stand(rng, joints, times), FPS, tuple(grips))


def _times(seconds: float) -> Floats:
    return np.arange(np.ceil(seconds * FPS) + 1) / FPS
