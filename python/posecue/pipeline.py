"""Feeds frames to detection: to all of it when live, and to its first half for a scan."""

from posecue.detection import Detector
from posecue.detection.detector import check_frame
from posecue.detection.steps import Step, Stepper
from posecue.events import Event
from posecue.model import Model
from posecue.video import Frame


class Pipeline:
    """Feeds one source's frames to a detector, converting only those that it will look at."""

    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self.processed = 0
        self._segment = 0

    def process(self, frame: Frame) -> list[Event]:
        """The events that this frame brings about."""
        events = self.detector.finish() if frame.segment != self._segment else []
        self._segment = frame.segment
        if self.detector.wants(frame.time):
            events += self.detector.process(frame.luma(), frame.time)
            self.processed += 1
        return events


class FrameStepper:
    """Picks frames as a pipeline does, and leaves their steps to be reported elsewhere."""

    def __init__(self, model: Model) -> None:
        self._stepper = Stepper(model)
        self._segment = 0

    def step(self, frame: Frame) -> Step | None:
        if frame.segment != self._segment:
            self._stepper.forget()
        self._segment = frame.segment
        if not self._stepper.wants(frame.time):
            return None
        luma = frame.luma()
        check_frame(luma, frame.time)
        return self._stepper.step(luma, frame.time)
