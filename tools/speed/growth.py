"""How the detector's time grows with actions, people, frame size and narrower vectors."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import cv2
import numpy as np

from experiments.table import print_header, print_row
from posecue import Model, _core
from posecue.arrays import Bytes

from .contenders import Result, run_posecue

_LARGE_FRAMES = 40
_WAVER = np.s_[40:220, 70:214]  # within the waving footage


def print_growth(videos: dict[str, list[Bytes]], repeats: int) -> None:
    busy, room, waving, _ = videos.values()

    def row(title: str, before: Callable[[], Result], after: Callable[[], Result]) -> None:
        pairs = [(before(), after()) for _ in range(repeats)]
        (old, old_events), (new, new_events) = map(min, zip(*pairs, strict=True))
        print_row(title, f"{new / old:.2f}x", f"{old_events}; {new_events}")

    def run(frames: list[Bytes], **settings: object) -> Callable[[], Result]:
        return partial(run_posecue, frames, **settings)

    print_header("CPU time after a change", "Change", "Time", "Events before; after")
    if "avx2" in _core.simd_targets():
        row("AVX2 forced, on the walkway", run(busy), partial(_forced, "avx2", busy))
    bundled = Model.bundled()
    twins = tuple(replace(action, name=f"{action.name} too") for action in bundled.actions)
    row(
        "Twice the actions, on the walkway",
        run(busy),
        run(busy, model=replace(bundled, actions=bundled.actions + twins)),
    )
    row("From one person waving to ten", run(_crowd(waving, 1)), run(_crowd(waving, 10)))
    small = _grey(room, (428, 240))
    for width, height in ((1920, 1080), (3840, 2160)):
        row(
            f"From 240 to {height} lines, in the room",
            run(small),
            run(_grey(room, (width, height))),
        )
    large = _grey(busy, (1280, 960))
    row("From working size 240 to 480, which is 4x the pixels", run(large), run(large, size=480))


def _forced(target: str, frames: list[Bytes]) -> Result:
    with patch.dict(os.environ, POSECUE_SIMD=target):
        # A model's filters keep the target with which they were first used.
        model = replace(Model.bundled())
        return run_posecue(frames, model=model)


def _crowd(frames: list[Bytes], people: int) -> list[Bytes]:
    """Two rows of five copies, each at a phase of its own. All but `people` are frozen."""
    tiles = [cv2.resize(f[_WAVER], (96, 120), interpolation=cv2.INTER_AREA) for f in frames[:40]]

    def tile(time: int, place: int) -> Bytes:
        return tiles[time + place if place < people else 0]

    return [
        np.vstack([np.hstack([tile(time, 5 * y + x) for x in range(5)]) for y in range(2)])
        for time in range(len(tiles) - 10)
    ]


def _grey(frames: list[Bytes], size: tuple[int, int]) -> list[Bytes]:
    """As a decoder gives them."""
    middle = frames[len(frames) // 2 :][:_LARGE_FRAMES]
    return [cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), size) for frame in middle]
