"""The workers of a Dask cluster."""

import asyncio
import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import uuid4

from distributed import Client, KilledWorker

from posecue.errors import ClusterError, PosecueError, WorkerFileError
from posecue.execution.connection import Connection, WorkerFacts, on_clients_loop
from posecue.execution.dask_calls import check_workers, refusal, submit_sealed
from posecue.execution.packing import packed
from posecue.execution.remote import SharedFile, Task
from posecue.execution.workers import Item, Result, Submit, Workers
from posecue.names import printable_path

_log = logging.getLogger(__name__)


class Cluster(Workers):
    """Dask places the tasks, and repeats those of a worker that dies."""

    def __init__(self, scheduler: str, cache: Path | None, should_stop: Callable[[], bool]) -> None:
        """Raises ClusterError for a worker that has another build or does not share `cache`."""
        self._scheduler = scheduler
        self._client: Client | None = None
        self._threads: list[int] = []  # of each worker
        with ExitStack() as stack:
            self._marker = None
            if cache:
                self._marker = Path(stack.enter_context(NamedTemporaryFile(dir=cache)).name)
            stack.enter_context(closing(Connection(scheduler, self._hear))).open(should_stop)
            self._resources = stack.pop_all()

    @property
    def count(self) -> int:
        return max(sum(self._threads), 1)

    def prepare(self, job: Callable[[Item], Result]) -> Submit[Item, Result]:
        job_id, packed_job, sent = uuid4().hex, packed(job), count()

        def submit(item: Item, reads: Path | None) -> Future[Result]:
            if (client := self._client) is None:
                raise self._lost()
            file = SharedFile.seen_here(reads) if reads else None
            task = Task(job_id, packed_job, item, file, self._marker)
            return on_clients_loop(self._outcome(client, task, next(sent) < len(self._threads)))

        return submit

    def close(self) -> None:
        self._resources.close()

    def _hear(self, client: Client, workers: WorkerFacts) -> None:
        if is_first := self._client is None:
            check_workers(client, self._marker)
        if not workers and (is_first or self._threads):
            _log.warning("the scheduler at %s has no workers; waiting", self._scheduler)
        self._client, self._threads = client, [own["nthreads"] for own in workers.values()]

    async def _outcome(self, client: Client, task: Task, with_job: bool) -> Any:
        answer = await self._answer(client, task if with_job else replace(task, job=None))
        outcome, warnings = pickle.loads(answer or await self._answer(client, task))
        for warning in warnings:
            _log.warning("%s", warning)
        if isinstance(outcome, PosecueError):
            raise outcome
        return outcome

    async def _answer(self, client: Client, task: Task) -> Any:
        if client.status != "running":
            raise self._lost()
        try:
            answer = await submit_sealed(client, task, f"posecue-{uuid4().hex}")
        except ImportError as error:
            answer = error
        except KilledWorker:
            if task.reads:
                name = printable_path(task.reads.path)
                raise WorkerFileError(f"{name}: workers keep dying while they read it") from None
            raise ClusterError("workers keep dying on one task; see their logs") from None
        except (Exception, asyncio.CancelledError) as error:
            if client.status != "running" or isinstance(error, CancelledError | OSError):
                raise self._lost() from None
            raise
        if error_of_build := refusal("a worker", answer):
            raise error_of_build
        return answer

    def _lost(self) -> ClusterError:
        return ClusterError(f"the scheduler at {self._scheduler} is gone")
