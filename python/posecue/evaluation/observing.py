"""Runs the detector once through one video."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from posecue.datasets.labels import Performance
from posecue.detection.reporter import Reporter
from posecue.errors import VideoError
from posecue.evaluation.judging import SnippetJudge
from posecue.evaluation.near_misses import NearMisses
from posecue.evaluation.tubes import Detection, Tube
from posecue.events import Event
from posecue.model import Model
from posecue.pipeline import FrameStepper
from posecue.video import Frame


@dataclass(frozen=True)
class Observation:
    seconds: float
    events: list[Detection]
    near_misses: list[Detection]
    judge: SnippetJudge


def observe(
    model: Model, lowered: Model, frames: Iterable[Frame], performances: Sequence[Performance]
) -> Observation:
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise VideoError("a video holds no frame")
    stepper, reporter = FrameStepper(model), Reporter(model, source="")
    near_misses = NearMisses(model, lowered)
    height, width = first.luma().shape
    judge = SnippetJudge(model, performances, model.geometry.working_size(width, height))
    events: list[Detection] = []
    frame_count = 0
    for frame in chain([first], frames):
        frame_count += 1
        if step := stepper.step(frame):
            events += _ended(reporter.advance(step))
            near_misses.advance(step)
            if step.sight:
                judge.add(step.time, step.sight.candidates, step.size)
    events += _ended(reporter.finish())
    near_misses.finish()
    # The last frame lasts as long as the others.
    seconds = (frame.time - first.time) * frame_count / max(frame_count - 1, 1)
    return Observation(seconds, events, near_misses.detections, judge)


def _ended(events: list[Event]) -> list[Detection]:
    return [
        Detection(event.action, event.score, Tube(event.start, event.time, np.array(event.track)))
        for event in events
        if event.type == "end"
    ]
