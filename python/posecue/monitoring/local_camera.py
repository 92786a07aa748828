"""A source that this process watches: its frames become events and statuses."""

import math
import time
from collections.abc import Callable, Iterable

from posecue.detection import Detector
from posecue.events import Event, Message, State, Status
from posecue.monitoring.camera import FAILED, FILE_ENDED, STATUS_SECONDS, STOPPED, Camera, Glimpse
from posecue.monitoring.evidence import Evidence, Keeper
from posecue.monitoring.outlook import Lookout, note_on
from posecue.monitoring.plans import Plan
from posecue.monitoring.rules import Sieve
from posecue.pipeline import Pipeline
from posecue.video import Frame
from posecue.video.feed import EndOfFeed, Feed, StateChange
from posecue.video.pacing import UnixClock

_POLL_SECONDS = 0.1
_RELEASE_SECONDS, _LAST_FILES_SECONDS = 0.3, 0.8


class LocalCamera(Camera):
    """Watches one source on the thread that calls `run`. `send` must not block."""

    def __init__(
        self, plan: Plan, send: Callable[[Message], None], keeper: Keeper | None = None
    ) -> None:
        super().__init__(plan)
        self._send, self._plan_in_use = send, plan
        self._evidence = None
        if keeper and plan.has_evidence:
            self._evidence = Evidence(keeper, plan.snapshots, plan.tape)
        self._pipeline, self._sieve = Pipeline(self._new_detector()), Sieve(plan.rules)
        self._labeller = plan.labeller()
        self._lookout, self._look_due = Lookout(), -math.inf
        self._clock = UnixClock()
        self._feed = Feed(plan.source, self._clock)
        self._state: tuple[State, str] = ("connecting", "")
        self._input_rate = _RateMeter()
        self._processed_rate = _RateMeter()

    def run(self, should_stop: Callable[[], bool]) -> None:
        """Returns when told to stop or at the end of a file, and raises if a file fails.

        However it ends, open events are ended first.
        """
        reason = FAILED
        self._feed.start()
        try:
            reason = self._follow_feed(should_stop)
        finally:
            self.has_ended = True
            self._change_state("offline", reason)
            for message in self._evidence.rest(_LAST_FILES_SECONDS) if self._evidence else ():
                self._send(message)
            self._feed.close(_RELEASE_SECONDS)

    def _follow_feed(self, should_stop: Callable[[], bool]) -> str:
        self._tell([self._status()])
        status_due = time.monotonic() + STATUS_SECONDS
        while not should_stop():
            match self._feed.take(min(_POLL_SECONDS, status_due - time.monotonic())):
                case Frame() as frame:
                    self._process(frame)
                case StateChange(state, reason) if (state, reason) != self._state:
                    self._change_state(state, reason)
                case EndOfFeed(None):
                    return FILE_ENDED
                case EndOfFeed(Exception() as error):
                    raise error
                case None:
                    self._tell([])
            if time.monotonic() >= status_due:
                status_due = time.monotonic() + STATUS_SECONDS
                self._input_rate.update(self._feed.received)
                self._processed_rate.update(self._pipeline.processed)
                self._tell([self._status()])
        return STOPPED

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
        if taps := self.taps.copy():
            moments = list(filter(self._sieve.is_open, detector.moments()))
            glimpse = Glimpse(frame, moments, *detector.picture_and_flow())
            for tap in taps:
                tap(glimpse)

    def _mind_view(self, moment: float, detector: Detector) -> None:
        self._lookout.feel(detector.camera_shift)
        if moment >= self._look_due:
            self._look_due = moment + STATUS_SECONDS
            self._lookout.look(detector.picture_and_flow()[0], moment)

    def _new_detector(self) -> Detector:
        plan = self._plan_in_use
        return Detector(plan.model, source=self.name, thresholds=plan.thresholds)

    def _change_state(self, state: State, reason: str) -> None:
        self._state = (state, reason)
        self._tell([*self._finish(), self._status()])

    def _tell(self, messages: Iterable[Message], frame: Frame | None = None) -> None:
        if self._evidence:
            for message in messages:
                self._evidence.add(message, frame)
            messages = self._evidence.ready()
        for message in messages:
            self._send(message)

    def _status(self) -> Status:
        (state, reason), view = self._state, self._lookout.outlook
        status = Status(
            source=self.name,
            time=self._clock.now(),
            state=state,
            reason=reason,
            input_fps=self._input_rate.per_second,
            processed_fps=self._processed_rate.per_second,
            dropped=self._feed.dropped,
            open_ids=self._sieve.open_ids,
            evidence_error=self._evidence.error if self._evidence else "",
            view=view,
            view_note=note_on(view, self.plan),
        )
        return self._noted(status)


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
