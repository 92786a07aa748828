"""Runs one watch's cameras on a worker, as a Dask actor."""

import asyncio
import logging
import pickle
import threading
import time
from functools import partial

from posecue.errors import ClusterError, VideoError
from posecue.execution.remote import SharedFile, this_worker
from posecue.monitoring.cluster.courier import Courier
from posecue.monitoring.cluster.exchange import SILENCE_SECONDS, Ending, News, Orders
from posecue.monitoring.cluster.outbox import Outbox
from posecue.monitoring.local_camera import LocalCamera
from posecue.monitoring.plans import Plan

# Only statuses and updates wait, which spares the scheduler a call for each.
_GATHERING_SECONDS, _RECEIPT_SECONDS = 0.25, 0.02
# By then `watch` has placed the cameras elsewhere, or is gone.
_LEASE_SECONDS = SILENCE_SECONDS + 2

_log = logging.getLogger(__name__)


class Host:
    def __init__(self) -> None:
        self._name = this_worker()
        self._cameras: dict[str, LocalCamera] = {}
        self._outbox = Outbox()
        self._courier = Courier(self._outbox.tell)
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
                    self._outbox.tell(Ending(name, self._explained(name, failure)))
        for name, camera in self._cameras.copy().items():
            camera.taps = [partial(self._outbox.show, name)] if name in orders.tapped else []
        news = self._outbox.take(_RECEIPT_SECONDS if self._courier.awaited else _GATHERING_SECONDS)
        for each in news:
            if isinstance(each, Ending):
                self._cameras.pop(each.source, None)
        return news

    def _is_forsaken(self) -> bool:
        return time.monotonic() > self._heard + _LEASE_SECONDS

    def _take_up(self, plan: Plan, file: SharedFile | None) -> None:
        if camera := self._cameras.get(plan.source.name):
            camera.plan = plan
            return
        camera = LocalCamera(plan, self._outbox.tell, self._courier)
        self._cameras[camera.name] = camera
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
        self._outbox.tell(Ending(camera.name, error))

    def _explained(self, name: str, failure: Exception) -> ClusterError:
        if isinstance(failure, ImportError):
            return ClusterError(f"{self._name} lacks a library ({failure})")
        _log.error("%s failed", name, exc_info=failure)
        return ClusterError(f"it failed on {self._name} ({type(failure).__name__})")
