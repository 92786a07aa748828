"""Keeps a link to each of the scheduler's workers, as they and the scheduler come and go."""

import logging
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from posecue.execution.dask_calls import connect, within_time
from posecue.monitoring.cluster.link import Link
from posecue.monitoring.evidence_folder import EvidenceFolder

# What a core was measured to hold. A worker started with `--resources cameras=N` takes N.
CAMERAS_PER_THREAD = 32
_ASKING_SECONDS, _RETRY_SECONDS, _CLOSING_SECONDS = 1.0, 5.0, 0.3

_log = logging.getLogger(__name__)


class Roster:
    def __init__(self, scheduler: str, folder: EvidenceFolder | None) -> None:
        """Raises ClusterError if the scheduler is not there now. Later it is waited for."""
        self.links: list[Link] = []
        self.is_cut_off = False
        self.refusals: dict[str, str] = {}  # by the address of a worker that cannot be used
        self._scheduler, self._folder = scheduler, folder
        self._client = connect(scheduler, is_default=True)
        self._closed = threading.Event()
        self._update()
        threading.Thread(target=self._run, name="roster", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with suppress(TimeoutError):
            self._client.close(_CLOSING_SECONDS)

    def _run(self) -> None:
        while not self._closed.wait(_ASKING_SECONDS):
            self._update()

    def _update(self) -> None:
        try:
            if self._client.status == "closed":
                self._client = connect(self._scheduler, is_default=True)
            assert self._client.scheduler
            workers = within_time(self._client, self._client.scheduler.identity)["workers"]
        except Exception:  # Dask has many ways to say that its scheduler is gone.
            self.is_cut_off = True
        else:
            self.is_cut_off = False
            self._link(workers)

    def _link(self, workers: Mapping[str, Mapping[str, Any]]) -> None:
        refusals = {address: own for address, own in self.refusals.items() if address in workers}
        for link in self.links:
            if link.is_ready:
                refusals.pop(link.address, None)
            elif link.refusal and link.address in workers and link.address not in refusals:
                _log.warning("%s", refusals.setdefault(link.address, link.refusal))
        links = [link for link in self.links if time.monotonic() < link.closed_at + _RETRY_SECONDS]
        for address in workers.keys() - {link.address for link in links}:
            worker = workers[address]
            room = worker["resources"].get("cameras", CAMERAS_PER_THREAD * worker["nthreads"])
            links.append(Link(self._client, address, int(room), self._folder))
        self.links, self.refusals = links, refusals
