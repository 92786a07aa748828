"""Where the detector's time goes."""

import time
from unittest.mock import patch

from experiments.table import print_header, print_row
from posecue import Detector, _core
from posecue.arrays import Bytes

from .footage import FPS

_FILTER_STAGES = {"gate", "roots", "parts", "judge"}


def print_stages(videos: dict[str, list[Bytes]], repeats: int) -> None:
    runs = [
        min((_stages(frames) for _ in range(repeats)), key=lambda run: run["all"])
        for frames in videos.values()
    ]
    print_header("Microseconds a frame", "Stage", *videos, "Rate on the first")
    for stage, (seconds, work) in runs[0].items():
        cells = (
            f"{1e6 * run[stage][0] / len(frames):.0f} ({run[stage][0] / run['all'][0]:.0%})"
            for run, frames in zip(runs, videos.values(), strict=True)
        )
        unit = "multiplications" if stage in _FILTER_STAGES else "pixels"
        print_row(stage, *cells, f"{work / seconds / 1e9:.2f} G {unit}/s" if work else "")


def _stages(frames: list[Bytes]) -> dict[str, tuple[float, int]]:
    judge = [0.0, 0]

    def timed(cells, weights, *more):
        start = time.perf_counter()
        outputs = _core.convolve(cells, weights, *more)
        judge[0] += time.perf_counter() - start
        judge[1] += outputs.size * weights.size // weights.shape[3]
        return outputs

    detector = Detector()
    with patch("posecue.model.judge.convolve", timed):
        start = time.perf_counter()
        for index, frame in enumerate(frames):
            detector.process(frame, index / FPS)
        seconds = time.perf_counter() - start
    stages = detector.stages | {"judge": tuple(judge)}
    python = seconds - sum(own for own, _ in stages.values())
    return stages | {"Python": (python, 0), "all": (seconds, 0)}
