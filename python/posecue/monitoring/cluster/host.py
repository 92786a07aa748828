"""Runs one watch's cameras on a worker, as a Dask actor."""

import asyncio
import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from posecue.errors import ClusterError, VideoError
from posecue.execution.remote import SharedFile, this_worker
from posecue.monitoring.camera import Glimpse
from posecue.monitoring.cluster.courier import Courier
from posecue.monitoring.cluster.exchange import SILENCE_SECONDS, Ending, News, Orders, Parcel
from posecue.monitoring.local_camera import LocalCamera
from posecue.monitoring.plans import Plan
from posecue.video.frame import Picture

# Only statuses and updates wait, which spares the scheduler a call for each.
_GATHERING_SECONDS, _RECEIPT_SECONDS = 0.25, 0.02
# By then `watch` has placed the cameras elsewhere, or is gone.
_LEASE_SECONDS = SILENCE_SECONDS + 2
_MOST_PARCEL_BYTES, _MOST_GLIMPSES = 16 << 20, 64

_log = logging.getLogger(__name__)


class Host:
    def __init__(self) -> None:
        self._name = this_worker()
        self._cameras: dict[str, LocalCamera] = {}
        self._news: deque[News] = deque()
        self._glimpses: deque[tuple[str, Glimpse]] = deque(maxlen=_MOST_GLIMPSES)
        self._is_urgent = threading.Event()
        self._courier = Courier(self._tell)
        self._heard = time.monotonic()
        self._is_told_to_stop = False

    async def exchange(self, orders: Orders) -> list[News]:
        """A worker has one thread for the plain methods of all its actors, and this one waits."""
        return await asyncio.to_thread(self._exchange, orders)

    def _exchange(self, orders: Orders) -> list[News]:
        if self._is_forsaken():
            raise ClusterError("its cameras were stopped, as it did not hear from watch")
        self._heard, self._is_told_to_stop = time.monotonic(), orders.stop
        self._courier.hear(orders.receipts, orders.evidence_error)
        for names, plans in orders.plans.items():
            try:
                for plan, file in pickle.loads(plans):
                    self._take_up(plan, file)
            except Exception as failure:  # It must not cost the other cameras their link.
                for name in set(names) - self._cameras.keys():
                    self._tell(Ending(name, self._explained(name, failure)))
        for name, camera in self._cameras.copy().items():
            camera.taps = [partial(self._show, name)] if name in orders.tapped else []
        self._is_urgent.wait(_RECEIPT_SECONDS if self._courier.awaited else _GATHERING_SECONDS)
        self._is_urgent.clear()
        return [*self._take_news(), *self._take_glimpses()]

    def _is_forsaken(self) -> bool:
        return time.monotonic() > self._heard + _LEASE_SECONDS

    def _take_up(self, plan: Plan, file: SharedFile | None) -> None:
        if camera := self._cameras.get(plan.source.name):
            camera.plan = plan
            return
        self._cameras[plan.source.name] = camera = LocalCamera(plan, self._tell, self._courier)
        threading.Thread(target=self._run, args=(camera, file), daemon=True).start()

    def _run(self, camera: LocalCamera, file: SharedFile | None) -> None:
        error: VideoError | ClusterError | None = None
        try:
            if file:
                file.check(self._name)
            camera.run(lambda: self._is_told_to_stop or self._is_forsaken())
        except VideoError as failure:
            error = failure
        except Exception as failure:
            error = self._explained(camera.name, failure)
        self._tell(Ending(camera.name, error))

    def _explained(self, name: str, failure: Exception) -> ClusterError:
        if isinstance(failure, ImportError):
            return ClusterError(f"{self._name} lacks a library ({failure})")
        _log.error("%s failed", name, exc_info=failure)
        return ClusterError(f"it failed on {self._name} ({type(failure).__name__})")

    def _tell(self, news: News) -> None:
        self._news.append(news)
        if getattr(news, "type", None) not in ("status", "update"):
            self._is_urgent.set()

    def _show(self, name: str, glimpse: Glimpse) -> None:
        self._glimpses.append((name, glimpse))
        self._is_urgent.set()

    def _take_news(self) -> list[News]:
        """Not so many clips at once that the answer could be taken for silence."""
        taken, size = list[News](), 0
        while self._news and size < _MOST_PARCEL_BYTES:
            taken.append(news := self._news.popleft())
            if isinstance(news, Parcel) and isinstance(news.content, bytes):
                size += len(news.content)
            elif isinstance(news, Ending):
                self._cameras.pop(news.source, None)
        return taken

    def _take_glimpses(self) -> Iterator[tuple[str, Glimpse]]:
        if not (self._glimpses and (shrink := _shrinker())):
            return
        for _ in range(len(self._glimpses)):
            name, glimpse = self._glimpses.popleft()
            frame = replace(glimpse.frame, picture=shrink(glimpse.frame.picture))
            yield name, replace(glimpse, frame=frame)


@cache
def _shrinker() -> Callable[[Picture], Picture] | None:
    try:
        from posecue.monitoring.cluster.jpeg_picture import JpegPicture
    except ImportError as error:
        _log.warning("this worker sends no pictures, as it lacks OpenCV (%s)", error)
        return None
    return JpegPicture.of
