"""What the live page and lessons can do with a camera, wherever it is watched."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from posecue.arrays import Bytes, Floats
from posecue.events import Event, Status
from posecue.monitoring.plans import Plan
from posecue.video import Frame

STATUS_SECONDS = 1.0
# The reasons in a camera's last status.
STOPPED, FILE_ENDED, FAILED = "stopped", "the file ended", "failed"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Glimpse:
    frame: Frame
    moments: list[Event]  # see Detector.moments
    picture: Bytes  # grey, at the working size
    flow: Floats


Tap = Callable[[Glimpse], None]


class Camera:
    def __init__(self, plan: Plan) -> None:
        self.name = plan.source.name
        # Any thread may give it another plan for the same source, which is soon taken up.
        self.plan = plan
        self.has_ended = False
        self.taps: list[Tap] = []
        self._latest = Status(source=self.name, time=0, state="connecting")

    @property
    def fault(self) -> str:
        """Why it is offline, if it is."""
        return self._latest.reason

    @contextmanager
    def tapped(self, tap: Tap) -> Iterator[None]:
        """Meanwhile another thread calls `tap`, which must not block, with each glimpse."""
        self.taps.append(tap)
        try:
            yield
        finally:
            self.taps.remove(tap)

    def _noted(self, status: Status) -> Status:
        """Logs what has changed."""
        before, self._latest = self._latest, status
        if (status.state, status.reason) != (before.state, before.reason):
            if status.state == "online":
                _log.info("%s is online%s", self.name, status.worker and f" on {status.worker}")
            elif status.state == "offline" and status.reason not in (STOPPED, FILE_ENDED, FAILED):
                _log.warning("%s is offline: %s; retrying", self.name, status.reason)
        # A pole in the wind changes between steady and moving all day.
        if status.view != before.view and {status.view, before.view} & {"turned", "covered"}:
            _log.warning("%s: %s", self.name, status.view_note or "its view is back")
        return status
