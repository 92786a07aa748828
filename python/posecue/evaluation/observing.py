"""Runs the detector once through one video."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from posecue.datasets.labels import Performance
from posecue.detection import Detector
from posecue.detection.clock import follows
from posecue.errors import VideoError
from posecue.evaluation.judging import SnippetJudge
from posecue.evaluation.near_misses import NearMisses
from posecue.evaluation.tubes import Detection, Tube
from posecue.events import Event
from posecue.model import Model
from posecue.pipeline import Pipeline
from posecue.video import Frame

_SNIPPET_FRAMES = 3


@dataclass(frozen=True)
class Observation:
    seconds: float
    events: list[Detection]
    near_misses: list[Detection]
    judge: SnippetJudge


def observe(
    model: Model, lowered: Model, frames: Iterable[Frame], performances: Sequence[Performance]
) -> Observation:
    def working_size(frame: Frame) -> tuple[int, int]:
        height, width = frame.luma().shape
        return model.geometry.working_size(width, height)

    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise VideoError("a video holds no frame")
    pipeline, near_misses = Pipeline(Detector(model)), NearMisses(model, lowered)
    previous, size, unbroken_frames = first, working_size(first), 0
    judge = SnippetJudge(model, performances, size)
    events: list[Detection] = []
    frame_count = 0
    for frame in chain([first], frames):
        frame_count += 1
        processed = pipeline.processed
        events += _ended(pipeline.process(frame))
        if pipeline.processed == processed:
            continue
        previous_size, size = size, working_size(frame)
        is_same_shot = (frame.segment, size) == (previous.segment, previous_size)
        if not (is_same_shot and follows(frame.time, previous.time)):
            near_misses.finish()
            unbroken_frames = 0
        previous = frame
        unbroken_frames += 1
        if unbroken_frames >= _SNIPPET_FRAMES and (sight := pipeline.detector.sight):
            judge.add(frame.time, sight.candidates, size)
            near_misses.advance(sight, size)
    events += _ended(pipeline.detector.finish())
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
