"""Carries all cameras' messages to the publisher, so that no camera waits for the disk."""

import time
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from posecue.events import Message
from posecue.messaging import Publisher

Outlet = Callable[[Message], None]
"""Is given each message once it is published, and must not block."""

# Behind a disk that hangs, only starts and ends are worth their memory.
_MOST_WAITING = 10_000
# Subscribers of a killed run retry ten times a second, and those without recovery must be back.
_RECONNECTING_SECONDS = 0.3


class Dispatcher:
    def __init__(self, publisher: Publisher, outlets: Sequence[Outlet]) -> None:
        self._publisher, self._outlets = publisher, outlets
        self._queue: SimpleQueue[Message | None] = SimpleQueue()

    def send(self, message: Message) -> None:
        if message.type in ("start", "end") or self._queue.qsize() < _MOST_WAITING:
            self._queue.put(message)

    def finish(self) -> None:
        """Makes `run` return, once all that was sent is published."""
        self._queue.put(None)

    def run(self) -> None:
        if interrupted := self._publisher.log.interrupted():
            time.sleep(_RECONNECTING_SECONDS)
            self._publish(interrupted)
        while True:
            # Whatever piled up during one write to the log shares the next.
            batch = [self._queue.get() for _ in range(max(self._queue.qsize(), 1))]
            self._publish([message for message in batch if message is not None])
            if batch[-1] is None:
                return

    def _publish(self, messages: Sequence[Message]) -> None:
        for message in self._publisher.publish(*messages):
            for outlet in self._outlets:
                outlet(message)
