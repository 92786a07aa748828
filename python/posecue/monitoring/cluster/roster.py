"""Keeps a link to each of the scheduler's workers, as they and the scheduler come and go."""

import logging
import time

from distributed import Client

from posecue.execution.connection import Connection, WorkerFacts
from posecue.monitoring.cluster.link import Link
from posecue.monitoring.evidence_folder import EvidenceFolder

# What a core was measured to hold. A worker started with `--resources cameras=N` takes N.
CAMERAS_PER_THREAD = 32
_RETRY_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Roster:
    def __init__(self, scheduler: str, folder: EvidenceFolder | None) -> None:
        self.links: list[Link] = []
        self.refusals: dict[str, str] = {}  # by the address of a worker that cannot be used
        self.connection = Connection(scheduler, self._link)
        self._folder = folder

    def _link(self, client: Client, workers: WorkerFacts) -> None:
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
            links.append(Link(client, address, int(room), self._folder))
        self.links, self.refusals = links, refusals
