"""The step from frames to events, which live and offline runs share."""

from posecue.detection import Detector
from posecue.events import Event
from posecue.model import Model
from posecue.video import Frame


class Pipeline:
    """Feeds one source's frames to a detector, converting only those that it will look at."""

    def __init__(self, model: Model | None, source: str) -> None:
        self.detector = Detector(model, source=source)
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
