"""The detector for one camera or video."""

import math

import numpy as np

from posecue import _core
from posecue.arrays import Bytes
from posecue.detection.clock import follows, is_due
from posecue.detection.episode import Episode
from posecue.detection.links import SNIPPET_SECONDS
from posecue.detection.pursuits import pursuit_of
from posecue.detection.reports import Report
from posecue.detection.sight import Observer, Sight
from posecue.events import Event
from posecue.model import Model

LONGEST_FRAME_SIDE = 16384


class Detector:
    """Turns frames into events, on the calling thread. Use one detector for each video.

    >>> detector = Detector()
    >>> events = detector.process(np.zeros((240, 320), np.uint8), 0.0)
    >>> events += detector.finish()
    """

    def __init__(self, model: Model | None = None, *, source: str = "") -> None:
        if not isinstance(model, Model | None):
            raise TypeError("model must be a Model, such as Model.load(path) returns")
        self.model = model or Model.bundled()
        self.source = source
        self.sight: Sight | None = None  # of the last snippet
        self._observer: Observer | None = None
        self._pursuit = pursuit_of(self.model)
        self._reports: dict[Episode, Report] = {}
        self._frame_shape: tuple[int, ...] = ()
        self._size = (0, 0)
        self._snippet: _core.Snippet | None = None
        self._time: float | None = None

    @property
    def open_ids(self) -> list[str]:
        """The events that have started and not ended."""
        return [report.id for report in self._reports.values()]

    def wants(self, time: float) -> bool:
        """Whether `process` would look at a frame of this time, or skip it as too soon."""
        return is_due(time, self._time)

    def process(self, frame: Bytes, time: float) -> list[Event]:
        """Takes a uint8 grey or BGR frame and its time in seconds.

        A change of size, a pause or a step back in time ends what is open and starts afresh.
        """
        _check(frame, time)
        time = float(time)
        if not self.wants(time):
            return []
        events = []
        if self._snippet is None or frame.shape[:2] != self._frame_shape:
            events = self.finish()
            self._frame_shape = frame.shape[:2]
            self._size = self.model.geometry.working_size(frame.shape[1], frame.shape[0])
            self._snippet = self.model.geometry.snippet(
                self._size, keeps_history=bool(self.model.judge)
            )
        elif not follows(time, self._time):
            events = self.finish()
        seconds = SNIPPET_SECONDS if self._time is None else time - self._time
        self._time = time
        self._snippet.push(frame[..., 0] if frame.shape[2:] == (1,) else frame, seconds)

        events += [self._reports.pop(episode).end() for episode in self._pursuit.expire(time)]
        if not self._snippet.is_complete:
            return events
        self._observer = self._observer or Observer(self.model, self._snippet, self._size)
        self.sight = self._observer.see(time, seconds)
        for episode in self._pursuit.advance(self.sight):
            if episode not in self._reports:
                self._reports[episode] = Report(episode, self.model, self.source, self._size)
            events += self._reports[episode].progress()
        return events

    def finish(self) -> list[Event]:
        """Ends the open events and forgets the frames so far. The detector can be used again."""
        events = [report.end() for report in self._reports.values()]
        self._reports.clear()
        self._pursuit = pursuit_of(self.model)
        self._time = self._observer = None
        if self._snippet is not None:
            self._snippet.reset()
        return events


def _check(frame: Bytes, time: float) -> None:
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
