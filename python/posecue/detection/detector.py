"""The detector for one camera or video."""

import math
from collections.abc import Mapping

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.detection.reporter import Reporter
from posecue.detection.steps import Stepper
from posecue.events import Event
from posecue.model import Model

LONGEST_FRAME_SIDE = 16384


class Detector:
    """Turns frames into events, on the calling thread. Use one detector for each video.

    >>> detector = Detector()
    >>> events = detector.process(np.zeros((240, 320), np.uint8), 0.0)
    >>> events += detector.finish()
    """

    def __init__(
        self,
        model: Model | None = None,
        *,
        source: str = "",
        size: int | None = None,
        thresholds: Mapping[str, float] | None = None,
    ) -> None:
        """`size` is the working size in lines, and `thresholds` the scores at which actions start,
        if not the model's own."""
        self.model = Model.chosen(model, size)
        self._stepper = Stepper(self.model)
        self._reporter = Reporter(self.model.with_thresholds(thresholds or {}), source)

    @property
    def open_ids(self) -> list[str]:
        """The events that have started and not ended."""
        return self._reporter.open_ids

    @property
    def stages(self) -> dict[str, tuple[float, int]]:
        """For profiling: the core's seconds and work by stage, since the frames' size changed."""
        return self._stepper.stages

    @property
    def camera_shift(self) -> tuple[float, float]:
        """How far the camera's motion shifted the last frame's centre, in working pixels."""
        return self._stepper.camera_shift

    def moments(self) -> list[Event]:
        """For drawing: an update for each recent frame whose action the last one confirmed."""
        return self._reporter.moments()

    def picture_and_flow(self) -> tuple[Bytes, Floats]:
        """Of the last frame, at the working size. Flow is in pixels, for each block of 4x4."""
        return self._stepper.picture_and_flow()

    def wants(self, time: float) -> bool:
        """Whether `process` would look at a frame of this time, or skip it as too soon."""
        return self._stepper.wants(time)

    def process(self, frame: Bytes, time: float) -> list[Event]:
        """Takes a uint8 grey or BGR frame and its time in seconds.

        A change of size, a pause or a step back in time ends what is open and starts afresh.
        """
        check_frame(frame, time)
        time = float(time)
        if not self.wants(time):
            return []
        return self._reporter.advance(self._stepper.step(frame, time))

    def finish(self) -> list[Event]:
        """Ends the open events and forgets the frames so far. The detector can be used again."""
        self._stepper.forget()
        return self._reporter.finish()


def check_frame(frame: Bytes, time: float) -> None:
    if not isinstance(frame, np.ndarray) or frame.dtype != np.uint8:
        kind = frame.dtype if isinstance(frame, np.ndarray) else type(frame).__name__
        raise TypeError(f"a frame must be a NumPy array of uint8, not {kind}")
    if frame.ndim < 2 or frame.shape[2:] not in ((), (1,), (3,)):
        raise ValueError(
            f"a frame must be (height, width) or (height, width, 3), not {frame.shape}"
        )
    if not frame.size or max(frame.shape) > LONGEST_FRAME_SIDE:
        raise ValueError(f"a frame must be 1 to {LONGEST_FRAME_SIDE} pixels a side: {frame.shape}")
    if not math.isfinite(time):
        raise ValueError(f"a frame's time must be a finite number of seconds, not {time}")
