"""Watches several sources at once, each on a thread of its own, here or on a cluster."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING

from posecue.errors import VideoError
from posecue.events import Event, Message
from posecue.messaging import Publisher
from posecue.monitoring.camera import Camera
from posecue.monitoring.dispatcher import Dispatcher, Outlet
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.monitoring.local_camera import LocalCamera
from posecue.monitoring.plans import Plan

if TYPE_CHECKING:
    from posecue.monitoring.cluster.roster import Roster

# Python runs signal handlers only when the main thread wakes.
_POLL_SECONDS = 0.1
_MOST_UNREAD = 10_000


class Watch:
    """Make it and iterate over `outcomes` on the main thread, where webcams must be opened."""

    def __init__(
        self,
        plans: Sequence[Plan],
        publisher: Publisher,
        folder: EvidenceFolder | None = None,
        roster: "Roster | None" = None,
    ) -> None:
        """With a cluster's `roster`, only webcams and pipes are watched here."""
        self.outlets: list[Outlet] = [self._note]
        self.address = ""  # of its HTTP server, if it has one
        self._outcomes: SimpleQueue[Event | Exception | None] = SimpleQueue()
        self._dispatcher = Dispatcher(publisher, self.outlets)
        self._runs: list[Callable[[Callable[[], bool]], None]] = []
        elsewhere = self._on_workers(plans, roster) if roster else {}
        self.cameras = [elsewhere.get(p.source.name) or self._here(p, folder) for p in plans]

    @property
    def actions(self) -> dict[str, list[str]]:
        """Those that each camera tells of."""
        return {camera.name: camera.plan.actions for camera in self.cameras}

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
        runs = (partial(run, lambda: abandoned.is_set() or should_stop()) for run in self._runs)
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

    def _here(self, plan: Plan, folder: EvidenceFolder | None) -> Camera:
        camera = LocalCamera(plan, self._dispatcher.send, folder)
        self._runs.append(camera.run)
        return camera

    def _on_workers(self, plans: Sequence[Plan], roster: "Roster") -> dict[str, Camera]:
        from posecue.monitoring.cluster.fleet import Fleet
        from posecue.monitoring.cluster.remote_camera import RemoteCamera

        portable = (plan for plan in plans if plan.source.is_portable)
        cameras = [RemoteCamera(p, self._dispatcher.send, self._outcomes.put) for p in portable]
        self._runs.append(Fleet(roster, cameras).run)
        return {camera.name: camera for camera in cameras}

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
