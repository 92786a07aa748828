"""The workers of a Dask cluster."""

import logging
import math
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import uuid4

import distributed

from posecue.errors import ClusterError, PosecueError, WorkerFileError
from posecue.execution.dask_calls import check_workers, connect, refusal, submit_sealed, within_time
from posecue.execution.packing import packed
from posecue.execution.remote import SharedFile, Task
from posecue.execution.workers import Item, Result, Submit, Workers
from posecue.names import printable_path

_RECOUNT_SECONDS = 2.0

_log = logging.getLogger(__name__)


class Cluster(Workers):
    """Dask places the tasks, and repeats those of a worker that dies."""

    def __init__(self, scheduler: str, cache: Path | None = None) -> None:
        """Raises ClusterError for a worker that has another build or does not share `cache`."""
        self._scheduler = scheduler
        self._threads: list[int] = []  # of each worker
        self._counted = -math.inf
        self._running: dict[str, distributed.Future[Any]] = {}
        with ExitStack() as stack:
            self._client = stack.enter_context(connect(scheduler))
            self._marker = None
            if cache:
                self._marker = Path(stack.enter_context(NamedTemporaryFile(dir=cache)).name)
            check_workers(self._client, self._marker)
            self._resources = stack.pop_all()

    @property
    def count(self) -> int:
        return max(sum(self._workers()), 1)

    def prepare(self, job: Callable[[Item], Result]) -> Submit[Item, Result]:
        job_id, packed_job, sent = uuid4().hex, packed(job), count()

        def submit(item: Item, reads: Path | None) -> Future[Result]:
            file = SharedFile.seen_here(reads) if reads else None
            task, result = Task(job_id, packed_job, item, file, self._marker), Future[Result]()
            self._send(task, result, with_job=next(sent) < len(self._workers()))
            return result

        return submit

    def close(self) -> None:
        self._resources.close()

    def _workers(self) -> list[int]:
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            is_news = bool(self._threads) or self._counted < 0
            self._threads = list(
                self._ask(within_time, self._client, self._client.nthreads).values()
            )
            self._counted = time.monotonic()
            if is_news and not self._threads:
                _log.warning("the scheduler at %s has no workers; waiting", self._scheduler)
        return self._threads

    def _ask(self, question: Callable[..., Any], *arguments: object) -> Any:
        if self._client.status != "running":
            raise self._lost()
        try:
            return question(*arguments)
        except OSError:
            raise self._lost() from None

    def _send(self, task: Task, result: Future[Any], with_job: bool) -> None:
        key = f"posecue-{uuid4().hex}"
        call = task if with_job else replace(task, job=None)
        self._running[key] = sent = self._ask(submit_sealed, self._client, call, key)
        sent.add_done_callback(partial(self._receive, task, result))

    def _receive(self, task: Task, result: Future[Any], sent: "distributed.Future[Any]") -> None:
        try:
            if (answer := self._answer(task, sent)) is None:
                return self._send(task, result, with_job=True)
            outcome, warnings = pickle.loads(answer)
            for warning in warnings:
                _log.warning("%s", warning)
            if isinstance(outcome, PosecueError):
                raise outcome
            result.set_result(outcome)
        except Exception as error:
            result.set_exception(error)
        finally:
            del self._running[str(sent.key)]

    def _answer(self, task: Task, sent: "distributed.Future[Any]") -> bytes | None:
        try:
            answer = sent.result()
        except ImportError as error:
            answer = error
        except (CancelledError, OSError):
            raise self._lost() from None
        except distributed.KilledWorker:
            if task.reads:
                name = printable_path(task.reads.path)
                raise WorkerFileError(f"{name}: workers keep dying while they read it") from None
            raise ClusterError("workers keep dying on one task; see their logs") from None
        if error_of_build := refusal("a worker", answer):
            raise error_of_build
        return answer

    def _lost(self) -> ClusterError:
        return ClusterError(f"the scheduler at {self._scheduler} is gone")
