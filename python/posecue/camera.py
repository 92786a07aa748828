"""One watched source: its frames become published events and statuses."""

import logging
import time
from collections.abc import Callable

from posecue.events import Event, State, Status
from posecue.messaging import Publisher
from posecue.model import Model
from posecue.pipeline import Pipeline
from posecue.video import Frame
from posecue.video.feed import EndOfFeed, Feed, StateChange
from posecue.video.pacing import UnixClock
from posecue.video.sources import Source

_STATUS_SECONDS = 1.0
_POLL_SECONDS = 0.1
_RELEASE_SECONDS = 0.3

_log = logging.getLogger(__name__)


class Camera:
    """Watches one source on the thread that calls `run`."""

    def __init__(
        self, source: Source, model: Model, publisher: Publisher, on_event: Callable[[Event], None]
    ) -> None:
        self._name = source.name
        self._publisher = publisher
        self._on_event = on_event
        self._pipeline = Pipeline(model, source.name)
        self._clock = UnixClock()
        self._feed = Feed(source, self._clock)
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
            self._change_state("offline", reason)
            self._feed.close(_RELEASE_SECONDS)

    def _follow_feed(self, should_stop: Callable[[], bool]) -> str:
        self._publish_status()
        status_due = time.monotonic() + _STATUS_SECONDS
        while not should_stop():
            match self._feed.take(min(_POLL_SECONDS, status_due - time.monotonic())):
                case Frame() as frame:
                    self._publish(self._pipeline.process(frame))
                case StateChange(state, reason) if (state, reason) != self._state:
                    self._change_state(state, reason)
                    self._log_state()
                case EndOfFeed(None):
                    return "the file ended"
                case EndOfFeed(Exception() as error):
                    raise error
            if time.monotonic() >= status_due:
                status_due = time.monotonic() + _STATUS_SECONDS
                self._input_rate.update(self._feed.received)
                self._processed_rate.update(self._pipeline.processed)
                self._publish_status()
        return "stopped"

    def _change_state(self, state: State, reason: str) -> None:
        self._publish(self._pipeline.detector.finish())
        self._state = (state, reason)
        self._publish_status()

    def _log_state(self) -> None:
        state, reason = self._state
        if state == "online":
            _log.info("%s is online; publishing on %s", self._name, self._publisher.endpoint)
        else:
            _log.warning("%s is %s: %s; retrying", self._name, state, reason)

    def _publish(self, events: list[Event]) -> None:
        for event in events:
            self._on_event(self._publisher.publish_event(event))

    def _publish_status(self) -> None:
        state, reason = self._state
        self._publisher.publish_status(
            Status(
                source=self._name,
                time=self._clock.now(),
                state=state,
                reason=reason,
                input_fps=self._input_rate.per_second,
                processed_fps=self._processed_rate.per_second,
                dropped=self._feed.dropped,
                open_ids=self._pipeline.detector.open_ids,
            )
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
