"""Stands for a camera that is watched on a worker, and speaks for it while it is on none."""

import math
import time
from collections.abc import Callable

from msgspec.structs import replace

from posecue.errors import ClusterError, PosecueError
from posecue.events import Event, Message, State, Status, ended_unseen
from posecue.monitoring.camera import FAILED, STATUS_SECONDS, Camera, Glimpse
from posecue.monitoring.plans import Plan

_RETRY_SECONDS = 5.0


class RemoteCamera(Camera):
    """Its link's thread uses it while it has a `worker`, and the fleet's thread otherwise."""

    def __init__(
        self, plan: Plan, send: Callable[[Message], None], fail: Callable[[Exception], None]
    ) -> None:
        super().__init__(plan)
        self.worker = ""
        self.placing_due = -math.inf  # on the monotonic clock
        self._send, self._fail = send, fail
        self._open: dict[str, Event] = {}
        self._status_due = -math.inf

    def hear(self, message: Message) -> None:
        if isinstance(message, Status):
            self._send(self._noted(replace(message, worker=self.worker)))
            return
        snapshot = self._open.pop(message.id, message).snapshot
        if message.type != "end":
            self._open[message.id] = replace(message, snapshot=snapshot)
        self._send(message)

    def show(self, glimpse: Glimpse) -> None:
        for tap in self.taps.copy():
            tap(glimpse)

    def end(self, error: PosecueError | None) -> None:
        """Its thread on the worker has ended. After a fault of the worker's it is placed again."""
        if isinstance(error, ClusterError):
            self.placing_due = time.monotonic() + _RETRY_SECONDS
            self.lose(str(error))
            return
        if error:
            self.report("offline", FAILED)
            self._fail(error)
        self.has_ended = True

    def lose(self, reason: str) -> None:
        """Its worker will say no more of it."""
        while self._open:
            self._send(ended_unseen(self._open.popitem()[1]))
        self.report("offline", reason)
        self.worker = ""

    def report(self, state: State, reason: str) -> None:
        """Sends a status if it is new or due."""
        is_new = (state, reason) != (self._latest.state, self._latest.reason)
        if is_new or time.monotonic() >= self._status_due:
            self._status_due = time.monotonic() + STATUS_SECONDS
            status = Status(source=self.name, time=time.time(), state=state, reason=reason)
            self._send(self._noted(replace(status, view=self._latest.view)))
