"""Places cameras on workers."""

import time
from collections.abc import Callable, Sequence

from posecue.monitoring.camera import STOPPED
from posecue.monitoring.cluster.link import Link
from posecue.monitoring.cluster.remote_camera import RemoteCamera
from posecue.monitoring.cluster.roster import Roster

_POLL_SECONDS = 0.1
# At the start all workers get this long to answer, or the quickest would take every camera.
_SETTLING_SECONDS = 10.0
# Workers get the first to end their events, but one that stays silent only the second.
_STOPPING_SECONDS, _SILENT_SECONDS = 1.2, 0.7


class Fleet:
    """A camera goes to the emptiest worker, and stays there, as a move would end its events."""

    def __init__(self, roster: Roster, cameras: Sequence[RemoteCamera]) -> None:
        self._roster, self._cameras = roster, cameras

    def run(self, should_stop: Callable[[], bool]) -> None:
        """Returns when told to stop or when only ended files are left, with no event open."""
        try:
            self._settle(should_stop)
            while not (should_stop() or all(camera.has_ended for camera in self._cameras)):
                self._place()
                time.sleep(_POLL_SECONDS)
        finally:
            self._stop()

    def _settle(self, should_stop: Callable[[], bool]) -> None:
        def is_settled() -> bool:
            for camera in self._cameras:
                camera.report("connecting", "")
            links = self._roster.links
            return should_stop() or all(link.is_ready or link.is_closed for link in links)

        _wait_until(is_settled, _SETTLING_SECONDS)

    def _place(self) -> None:
        links = list(filter(_has_room, self._roster.links))
        reason = self._reason()
        for camera in self._cameras:
            if camera.worker or camera.has_ended:
                continue
            if time.monotonic() < camera.placing_due:
                camera.report("offline", camera.fault)
            elif links:
                emptiest = min(links, key=lambda link: (len(link.cameras) + 1) / link.room)
                emptiest.place(camera)
                links = links if _has_room(emptiest) else list(filter(_has_room, links))
            else:
                camera.report("offline", f"it cannot be placed: {reason}")

    def _reason(self) -> str:
        """Why there is no room, if there is none."""
        links = self._roster.links
        if self._roster.connection.is_cut_off:
            return "the scheduler cannot be reached"
        if any(link.is_ready for link in links):
            return "every worker is full"
        refusals = [*self._roster.refusals.values(), *(link.refusal for link in links)]
        return next(filter(None, refusals), "no worker is available")

    def _stop(self) -> None:
        links = self._roster.links
        for link in links:
            link.is_stopping = True

        def is_awaited(link: Link) -> bool:
            return bool(link.cameras) and time.monotonic() < link.heard_at + _SILENT_SECONDS

        _wait_until(lambda: not any(map(is_awaited, links)), _STOPPING_SECONDS)
        for link in links:
            link.close(STOPPED)
        for camera in self._cameras:
            if not camera.has_ended and camera.fault != STOPPED:
                camera.report("offline", STOPPED)
            camera.has_ended = True


def _has_room(link: Link) -> bool:
    return link.is_ready and len(link.cameras) < link.room


def _wait_until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS / 2)
