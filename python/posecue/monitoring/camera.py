"""One watched source: its frames become events and statuses."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from posecue.arrays import Bytes, Floats
from posecue.detection import Detector
from posecue.events import Event, Message, Outlook, State, Status
from posecue.monitoring.evidence import Evidence
from posecue.monitoring.outlook import Lookout, note_on
from posecue.monitoring.plans import Plan
from posecue.monitoring.rules import Sieve
from posecue.pipeline import Pipeline
from posecue.video import Frame
from posecue.video.feed import EndOfFeed, Feed, StateChange
from posecue.video.pacing import UnixClock

_STATUS_SECONDS = 1.0
_POLL_SECONDS = 0.1
_RELEASE_SECONDS, _LAST_FILES_SECONDS = 0.3, 0.8

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Glimpse:
    frame: Frame
    moments: list[Event]  # see Detector.moments
    picture: Bytes  # grey, at the working size
    flow: Floats


Tap = Callable[[Glimpse], None]


class Camera:
    """Watches one source on the thread that calls `run`. `send` must not block."""

    def __init__(
        self, plan: Plan, send: Callable[[Message], None], evidence: Evidence | None = None
    ) -> None:
        self.name = plan.source.name
        self._send, self._evidence = send, evidence
        # Any thread may give it another plan for the same source. It is taken up at the next frame.
        self.plan = self._plan_in_use = plan
        self.has_ended = False
        self._pipeline, self._sieve = Pipeline(self._new_detector()), Sieve(plan.rules)
        self._labeller = plan.labeller()
        self._taps: list[Tap] = []
        self._lookout, self._look_due = Lookout(), -math.inf
        self._view: Outlook = "steady"
        self._clock = UnixClock()
        self._feed = Feed(plan.source, self._clock)
        self._state: tuple[State, str] = ("connecting", "")
        self._input_rate = _RateMeter()
        self._processed_rate = _RateMeter()

    def run(self, should_stop: Callable[[], bool]) -> None:
        """Returns when told to stop or at the end of a file, and raises if a file fails.

        However it ends, open events are ended first.
        """
        reason = "failed"
        self._feed.start()
        try:
            reason = self._follow_feed(should_stop)
        finally:
            self.has_ended = True
            self._change_state("offline", reason)
            for message in self._evidence.rest(_LAST_FILES_SECONDS) if self._evidence else ():
                self._send(message)
            self._feed.close(_RELEASE_SECONDS)

    @property
    def fault(self) -> str:
        """Why it is offline, if it is."""
        return self._state[1]

    @contextmanager
    def tapped(self, tap: Tap) -> Iterator[None]:
        """Meanwhile the camera's thread calls `tap`, which must not block, with each glimpse."""
        self._taps.append(tap)
        try:
            yield
        finally:
            self._taps.remove(tap)

    def _follow_feed(self, should_stop: Callable[[], bool]) -> str:
        self._tell([self._status()])
        status_due = time.monotonic() + _STATUS_SECONDS
        while not should_stop():
            match self._feed.take(min(_POLL_SECONDS, status_due - time.monotonic())):
                case Frame() as frame:
                    self._process(frame)
                case StateChange(state, reason) if (state, reason) != self._state:
                    self._change_state(state, reason)
                    self._log_state()
                case EndOfFeed(None):
                    return "the file ended"
                case EndOfFeed(Exception() as error):
                    raise error
                case None:
                    self._tell([])
            if time.monotonic() >= status_due:
                status_due = time.monotonic() + _STATUS_SECONDS
                self._input_rate.update(self._feed.received)
                self._processed_rate.update(self._pipeline.processed)
                self._tell([self._status()])
        return "stopped"

    def _process(self, frame: Frame) -> None:
        if (plan := self.plan) is not self._plan_in_use:
            self._tell(self._finish())
            self._plan_in_use = plan
            self._pipeline.detector, self._sieve = self._new_detector(), Sieve(plan.rules)
        processed_before, detector = self._pipeline.processed, self._pipeline.detector
        events = self._sieve.sift(self._pipeline.process(frame))
        if self._labeller:
            events += self._sieve.sift(self._labeller.process(frame), have_actor=False)
        if self._pipeline.processed > processed_before:
            self._show_taps(frame, detector)
            self._mind_view(frame.time, detector)
        self._tell(events, frame)

    def _finish(self) -> list[Event]:
        labels = self._labeller.finish() if self._labeller else []
        ends = self._sieve.sift(self._pipeline.detector.finish())
        return ends + self._sieve.sift(labels, have_actor=False)

    def _show_taps(self, frame: Frame, detector: Detector) -> None:
        if taps := self._taps.copy():
            moments = list(filter(self._sieve.is_open, detector.moments()))
            glimpse = Glimpse(frame, moments, *detector.picture_and_flow())
            for tap in taps:
                tap(glimpse)

    def _mind_view(self, moment: float, detector: Detector) -> None:
        self._lookout.feel(detector.camera_shift)
        if moment >= self._look_due:
            self._look_due = moment + _STATUS_SECONDS
            self._lookout.look(detector.picture_and_flow()[0], moment)
        if (view := self._lookout.outlook) != self._view:
            # A pole in the wind changes between steady and moving all day.
            if {view, self._view} & {"turned", "covered"}:
                _log.warning("%s: %s", self.name, note_on(view, self.plan) or "its view is back")
            self._view = view

    def _new_detector(self) -> Detector:
        plan = self._plan_in_use
        return Detector(plan.model, source=self.name, thresholds=plan.thresholds)

    def _change_state(self, state: State, reason: str) -> None:
        self._state = (state, reason)
        self._tell([*self._finish(), self._status()])

    def _log_state(self) -> None:
        state, reason = self._state
        if state == "online":
            _log.info("%s is online", self.name)
        else:
            _log.warning("%s is %s: %s; retrying", self.name, state, reason)

    def _tell(self, messages: Iterable[Message], frame: Frame | None = None) -> None:
        if self._evidence:
            for message in messages:
                self._evidence.add(message, frame)
            messages = self._evidence.ready()
        for message in messages:
            self._send(message)

    def _status(self) -> Status:
        state, reason = self._state
        return Status(
            source=self.name,
            time=self._clock.now(),
            state=state,
            reason=reason,
            input_fps=self._input_rate.per_second,
            processed_fps=self._processed_rate.per_second,
            dropped=self._feed.dropped,
            open_ids=self._sieve.open_ids,
            evidence_error=self._evidence.error if self._evidence else "",
            view=self._view,
            view_note=note_on(self._view, self.plan),
        )


class _RateMeter:
    """How fast a count grew between its last two updates."""

    def __init__(self) -> None:
        self.per_second = 0.0
        self._count = 0
        self._time = time.monotonic()

    def update(self, count: int) -> None:
        now = time.monotonic()
        self.per_second = round((count - self._count) / (now - self._time), 1)
        self._count, self._time = count, now
