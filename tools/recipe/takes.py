"""Draws a recorded or scripted take for each kind of clip in the corpus."""

from functools import cache
from pathlib import Path

import numpy as np

from posecue.arrays import Flags
from posecue.synthetic.choreography import Episode, Span
from posecue.synthetic.geometry import Random
from posecue.synthetic.motion import Motion
from posecue.synthetic.scripts import CHORES, EPISODES, GAITS, routine, scripted_motion
from posecue.synthetic.strolls import stroll

from .mocap import ACTIONS, IDLE_MARGIN, Take, load_takes

_SCRIPTED_SHARE = {
    "wave": 0.4,
    "wave_both": 0.4,
    "clap": 0.45,
    "box": 0.4,
    "walk": 0.45,
    "run": 0.25,
    "sit_down": 0.48,
    "stand_up": 0.48,
    "fall": 1.0,
    "look_alike": 0.75,
    "other_take": 0.0,
    "arm_script": 1.0,
}
# How often each script is drawn, beside the others of its kind.
_SCRIPTS = {
    "look_alike": {
        **{"bend": 5, "lie_down": 4, "lie_on_bed": 4, "shift_in_chair": 3, "kneel": 2, "turn": 2},
        **{"sit_up": 2, "get_up": 2, "stumble": 2, "squat": 1, "jump": 1, "shift_weight": 1},
    },
    "arm_script": {**dict.fromkeys(CHORES, 2), "sign": 4, "talk": 5, "touch_head": 2, "idle": 1},
}
_LOOK_ALIKE_WORDS = ("pick_up", "squat", "lie down", "bend (", "on the floor", "hopBoth", "jump;")
_GESTURE_SECONDS, _GESTURE_ONSET = 4.2, 1.5
_RAISING_MARGIN = 0.5  # Seconds before a gesture in which the arm is already on its way.


def choose_take(rng: Random, data: Path, kind: str, index: int) -> Take:
    if rng.random() < _SCRIPTED_SHARE[kind]:
        return scripted_take(rng, kind, index)
    datasets = list(_recorded(data)[kind].values())
    # Nearly equal shares, but a set with two takes must not fill a quarter of the clips.
    weights = np.sqrt([min(len(takes), 100) for takes in datasets])
    takes = datasets[rng.choice(len(datasets), p=weights / weights.sum())]
    return takes[rng.integers(len(takes))]


def scripted_take(rng: Random, kind: str, index: int) -> Take:
    script, action = kind, kind if kind in ACTIONS else None
    if action is None:
        weights = np.array(list(_SCRIPTS[kind].values()))
        script = str(rng.choice(list(_SCRIPTS[kind]), p=weights / weights.sum()))
    episode = _episode(rng, script)
    motion, spans = episode.motion, dict(episode.resembles)
    idle = {name: ~_within(motion, span, IDLE_MARGIN) for name, span in spans.items()}
    if action:
        margin = IDLE_MARGIN if action in EPISODES else _RAISING_MARGIN
        idle[action] = ~_within(motion, episode.span, margin)
    return Take(
        name=f"scripted/{script}",
        dataset="scripted",
        performer=f"scripted/{index}",
        label=script,
        motion=motion,
        action=action,
        active=_within(motion, episode.span) & (action is not None),
        absent=frozenset(ACTIONS) - set(idle),
        idle=idle,
    )


def _episode(rng: Random, script: str) -> Episode:
    if script in EPISODES:
        return EPISODES[script](rng)
    if script == "walk" and rng.random() < 0.85:
        return stroll(rng)
    if script in GAITS or script not in ACTIONS:
        return Episode(scripted_motion(script, 3.0, rng), (0.0, 3.0), {})
    span = (_GESTURE_ONSET, _GESTURE_SECONDS)
    return Episode(routine([(script, *span)], _GESTURE_SECONDS, rng), span, {})


def _within(motion: Motion, span: Span, margin: float = 0) -> Flags:
    return (span[0] - margin <= motion.times) & (motion.times <= span[1] + margin)


@cache
def _recorded(data: Path) -> dict[str, dict[str, list[Take]]]:
    """By kind of clip, then by data set."""
    groups: dict[str, dict[str, list[Take]]] = {}
    for take in load_takes(data):
        alike = any(words in take.label for words in _LOOK_ALIKE_WORDS)
        kind = take.action or ("look_alike" if alike else "other_take")
        groups.setdefault(kind, {}).setdefault(take.dataset, []).append(take)
    return groups
