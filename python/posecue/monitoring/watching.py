"""Watches several sources at once, each on a thread of its own."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from posecue.errors import VideoError
from posecue.events import Event, Message
from posecue.messaging import Publisher
from posecue.monitoring.camera import Camera
from posecue.monitoring.dispatcher import Dispatcher, Outlet
from posecue.monitoring.evidence import Evidence
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.monitoring.plans import Plan

# Python runs signal handlers only when the main thread wakes.
_POLL_SECONDS = 0.1
_MOST_UNREAD = 10_000


class Watch:
    """Make it and iterate over `outcomes` on the main thread, where webcams must be opened."""

    def __init__(
        self, plans: Sequence[Plan], publisher: Publisher, folder: EvidenceFolder | None = None
    ) -> None:
        self.outlets: list[Outlet] = [self._note]
        self.address = ""  # of its HTTP server, if it has one
        self._outcomes: SimpleQueue[Event | Exception | None] = SimpleQueue()
        self._dispatcher = Dispatcher(publisher, self.outlets)
        self.cameras = [
            Camera(plan, self._dispatcher.send, _evidence(plan, folder)) for plan in plans
        ]

    def outcomes(
        self, should_stop: Callable[[], bool]
    ) -> Generator[Event | VideoError, None, None]:
        """Publishes events until told to stop, or until only ended files are left.

        Yields each event once it is published, and the error of each file that fails. A slow reader
        of these delays neither detection nor publishing; one that is far behind misses some.
        """
        for camera in self.cameras:
            camera.plan.source.prepare()
        abandoned = threading.Event()
        runs = (partial(c.run, lambda: abandoned.is_set() or should_stop()) for c in self.cameras)
        dispatching, threads = self._start(self._dispatcher.run), list(map(self._start, runs))
        try:
            yield from self._until_done(len(threads))
            self._dispatcher.finish()
            yield from self._until_done(1)
        finally:
            abandoned.set()
            for thread in threads:
                thread.join()
            self._dispatcher.finish()
            dispatching.join()

    def _start(self, work: Callable[[], None]) -> threading.Thread:
        def run() -> None:
            try:
                work()
            except Exception as error:
                self._outcomes.put(error)
            finally:
                self._outcomes.put(None)

        (thread := threading.Thread(target=run)).start()
        return thread

    def _until_done(self, threads: int) -> Generator[Event | VideoError, None, None]:
        while threads:
            with suppress(Empty):
                outcome = self._outcomes.get(timeout=_POLL_SECONDS)
                if outcome is None:
                    threads -= 1
                elif isinstance(outcome, Event | VideoError):
                    yield outcome
                else:
                    raise outcome

    def _note(self, message: Message) -> None:
        if isinstance(message, Event) and self._outcomes.qsize() < _MOST_UNREAD:
            self._outcomes.put(message)


def _evidence(plan: Plan, folder: EvidenceFolder | None) -> Evidence | None:
    return Evidence(folder, plan.snapshots, plan.tape) if folder and plan.has_evidence else None
