"""When people walk, sit, stand and fall in clips whose sets do not say.

The files in spans/ are model-labelled from contact sheets, to about a third of a second. Time that
no span covers shows none of the kinds below.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from posecue.arrays import Flags, Floats

Span = tuple[str, float, float]

_SLACK_SECONDS = 0.3
# The kinds of span in which each action may be under way.
_MAY_SHOW = {
    "walk": {"walk", "steps", "run", "unsure"},
    "run": {"run"},
    "sit_down": {"sit_down", "lie_down", "crouch", "unsure"},
    "stand_up": {"stand_up", "get_up", "crouch", "unsure"},
    "fall": {"fall", "unsure"},
}


@cache
def labelled_spans() -> dict[str, list[Span]]:
    """By video."""
    files = sorted(Path(__file__).with_suffix("").glob("*.jsonl"))
    rows = (json.loads(line) for file in files for line in file.read_text().splitlines())
    return {row["video"]: [tuple(span) for span in row["spans"]] for row in rows}


def idle_frames(spans: list[Span], times: Floats) -> dict[str, Flags]:
    """For each action that spans can name, the frames in which nobody does it."""
    idle = {action: np.ones(len(times), bool) for action in _MAY_SHOW}
    for kind, start, end in spans:
        for action in (action for action, kinds in _MAY_SHOW.items() if kind in kinds):
            idle[action] &= (times < start - _SLACK_SECONDS) | (times > end + _SLACK_SECONDS)
    return idle
