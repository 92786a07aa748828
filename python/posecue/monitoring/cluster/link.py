"""The line from `watch` to one worker."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from distributed import Client

from posecue.errors import ClusterError, PosecueError
from posecue.execution.dask_calls import check_workers, submit_sealed
from posecue.execution.packing import packed
from posecue.execution.remote import SharedFile
from posecue.monitoring.cluster.exchange import SILENCE_SECONDS, Ending, News, Orders, Parcel
from posecue.monitoring.cluster.host import Host
from posecue.monitoring.cluster.remote_camera import RemoteCamera
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.monitoring.plans import Plan

_AHEAD_OF_OTHER_TASKS = 100

_log = logging.getLogger(__name__)


class Link:
    """After one failure it is closed for good, so a worker that wakes up again is not heard."""

    def __init__(
        self, client: Client, address: str, room: int, folder: EvidenceFolder | None
    ) -> None:
        self.address, self.room = address, room
        self.is_ready = self.is_stopping = False
        self.refusal = ""
        self.heard_at, self.closed_at = -math.inf, math.inf  # on the monotonic clock
        self.cameras: dict[str, RemoteCamera] = {}
        self._client, self._folder = client, folder
        self._lock = threading.Lock()
        self._sent: dict[str, Plan] = {}
        self._saving: dict[int, Future[str | None]] = {}
        threading.Thread(target=self._run, name=f"link {address}", daemon=True).start()

    @property
    def is_closed(self) -> bool:
        return self.closed_at < math.inf

    def place(self, camera: RemoteCamera) -> None:
        with self._lock:
            if self.is_ready:
                self.cameras[camera.name], camera.worker = camera, self.address

    def close(self, reason: str) -> None:
        with self._lock:
            self.is_ready, self.closed_at = False, time.monotonic()
            while self.cameras:
                self.cameras.popitem()[1].lose(reason)

    def _run(self) -> None:
        try:
            check_workers(self._client, addresses=[self.address])
            # Dask keeps the actor for as long as this future.
            hosting = submit_sealed(
                self._client,
                Host,
                f"posecue-cameras-{uuid4().hex}",
                actor=True,
                workers=[self.address],
                priority=_AHEAD_OF_OTHER_TASKS,
            )
            host = hosting.result(SILENCE_SECONDS)
            with self._client.as_current():  # An actor takes the client that it first finds.
                exchange = host.exchange
            self._converse(exchange)
        except Exception as error:  # Dask has many ways to say that a worker is gone.
            self.refusal = str(error) if isinstance(error, ClusterError) else ""
            _log.debug("the link to %s ended: %r", self.address, error)
        self.close(f"its worker {self.address} was lost")

    def _converse(self, exchange: Callable[[Orders], Any]) -> None:
        self.is_ready = not self.is_closed
        while self.is_ready:
            answer = exchange(self._orders()).result(SILENCE_SECONDS)
            self.heard_at = time.monotonic()
            with self._lock:
                for news in answer if self.is_ready else ():
                    self._deliver(news)

    def _orders(self) -> Orders:
        cameras = list(self.cameras.values())
        plans = [
            camera.plan for camera in cameras if camera.plan is not self._sent.get(camera.name)
        ]
        self._sent.update((plan.source.name, plan) for plan in plans)
        saved = [number for number, saving in self._saving.items() if saving.done()]
        return Orders(
            _packed_plans(plans),
            frozenset(camera.name for camera in cameras if camera.taps),
            {number: self._saving.pop(number).result() for number in saved},
            self._folder.error if self._folder else "",
            self.is_stopping,
        )

    def _deliver(self, news: News) -> None:
        match news:
            case Parcel(number, event, suffix, content):
                assert self._folder
                self._saving[number] = self._folder.save(event, suffix, partial(_unpack, content))
            case Ending(source, error):
                del self._sent[source]
                self.cameras.pop(source).end(error)
            case tuple((source, glimpse)):
                if camera := self.cameras.get(source):
                    camera.show(glimpse)
            case _:
                self.cameras[news.source].hear(news)


def _packed_plans(plans: list[Plan]) -> dict[tuple[str, ...], bytes]:
    """Together, so as to share models; but a worker without OpenCV cannot unpack a clip model."""
    groups = ([p for p in plans if bool(p.clip_model) == has_one] for has_one in (False, True))
    return {
        tuple(plan.source.name for plan in own): packed([(plan, _file_of(plan)) for plan in own])
        for own in groups
        if own
    }


def _file_of(plan: Plan) -> SharedFile | None:
    return SharedFile.seen_here(plan.source.file) if plan.source.file else None


def _unpack(content: bytes | PosecueError, path: Path) -> None:
    if isinstance(content, PosecueError):
        raise content
    path.write_bytes(content)
