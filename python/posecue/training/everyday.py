"""Rendered people who do nothing in particular, so that training needs no `none/`."""

import numpy as np

from posecue.detection.links import SNIPPET_SECONDS
from posecue.synthetic.framing import Framing
from posecue.synthetic.scripts import EVERYDAY, scripted_motion
from posecue.synthetic.shots import shoot, shoot_nobody
from posecue.training.actors import Actor
from posecue.training.clips import Clip

_FRAMES = 20
_KINDS = (*EVERYDAY, None)


def everyday_clip(actions: frozenset[str], seed: int, index: int) -> Clip:
    rng = np.random.default_rng([seed, index])
    times = np.arange(_FRAMES) * SNIPPET_SECONDS
    if kind := _KINDS[index % len(_KINDS)]:
        framing = list(Framing)[rng.integers(len(Framing))]
        shot = shoot(rng, scripted_motion(kind, 3.0, rng), times + 1, rng.normal(0, 0.6), framing)
    else:
        shot = shoot_nobody(rng, times)
    nobody, never = Actor.unknown(_FRAMES), np.zeros(_FRAMES, bool)
    return Clip(f"rendered {index}", shot.frames, times, nobody, None, never, actions)
