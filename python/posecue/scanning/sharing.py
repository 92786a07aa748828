"""Shares pieces out among workers, and hands back their findings in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from posecue.model import Model
from posecue.scanning.packing import packed
from posecue.scanning.pieces import Piece
from posecue.scanning.processes import Processes, usable_cores
from posecue.scanning.reading import Finding, read_piece

# Less video than this is scanned in about the time that workers take to start.
WORTHWHILE_SECONDS = 45.0
# Findings wait in memory for their turn. So a longer piece is read only then, step by step.
_LONGEST_SHARED_SECONDS, _MOST_FINDINGS = 660.0, 12_000
# Pieces differ in cost, and nobody should idle behind a slow one.
_AHEAD_PER_WORKER = 6
_POLL_SECONDS = 0.1


@dataclass(slots=True)
class _Task:
    index: int  # of the file
    piece: Piece
    is_free: bool  # whether anyone may yet read it ahead of its turn
    future: Future[bytes] | None = None  # if a worker took it
    findings: list[Finding] | None = None  # if this process did


class Sharing:
    """This process is one of the workers, which saves starting one and hearing from it.

    It also reads whatever the others fail to deliver, with the same result.
    """

    def __init__(
        self,
        model: Model,
        pieces: Iterator[tuple[int, Piece]],
        workers: int | None,
        should_stop: Callable[[], bool],
    ) -> None:
        """Each piece comes with the index of its file."""
        self._model, self._should_stop = model, should_stop
        self._done_with = -1
        self._coming = (
            _Task(
                index, piece, piece.is_shareable and (piece.seconds or 0) <= _LONGEST_SHARED_SECONDS
            )
            for index, piece in pieces
            if index > self._done_with
        )
        self._tasks: deque[_Task] = deque()
        self._workers = self._workers_needed(workers)
        self._executor: Executor | None = None
        if self._workers > 1:
            with suppress(OSError, NotImplementedError):  # Some sandboxes have no semaphores.
                self._executor = Processes(self._workers - 1)
        self._running: list[Future[bytes]] = []

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)

    def readings(self, index: int) -> Iterator[tuple[Piece, Iterable[Finding]]]:
        """The pieces of one file. What is left of earlier files is dropped."""
        self._done_with = index - 1
        while self._tasks and self._tasks[0].index < index:
            self._tasks.popleft()
        while self._look_ahead() and self._tasks[0].index == index:
            task = self._tasks.popleft()
            yield task.piece, self._findings(task)

    def read_here(self, piece: Piece) -> Iterator[Finding]:
        for finding in read_piece(self._model, piece, self._should_stop):
            self._keep_others_busy()
            yield finding

    def _workers_needed(self, most: int | None) -> int:
        if most == 1:
            return 1
        seconds = 0.0
        for task in self._coming:
            self._tasks.append(task)
            seconds += max(task.piece.seconds or 0, 1)
            if seconds >= WORTHWHILE_SECONDS and len(self._tasks) > 1:
                most = most or usable_cores()
                self._tasks.extend(islice(self._coming, most))
                return min(most, len(self._tasks))
        return 1

    def _look_ahead(self) -> bool:
        """Whether any piece is left."""
        ahead = _AHEAD_PER_WORKER * self._workers if self._executor else 1
        self._tasks.extend(islice(self._coming, max(ahead - len(self._tasks), 0)))
        return bool(self._tasks)

    def _keep_others_busy(self) -> None:
        if not self._executor:
            return
        self._running = [future for future in self._running if not future.done()]
        free = [task for task in self._tasks if task.is_free]
        # Each has its next piece waiting, except near the end, when others may be free sooner.
        wanted = (self._workers - 1) * (2 if len(free) > self._workers else 1)
        for task in free[: max(wanted - len(self._running), 0)]:
            task.is_free = False
            with suppress(BrokenExecutor, OSError):
                task.future = self._executor.submit(_work, self._packed_model, task.piece)
                self._running.append(task.future)

    def _findings(self, task: _Task) -> Iterable[Finding]:
        while task.future and not self._should_stop():
            self._keep_others_busy()
            if task.future.done():
                with suppress(BrokenExecutor):
                    task.findings = pickle.loads(task.future.result())
                break
            if spare := next((other for other in self._tasks if other.is_free), None):
                spare.is_free = False
                spare.findings = _bounded(self.read_here(spare.piece))
            else:
                wait([task.future], _POLL_SECONDS)
        return self.read_here(task.piece) if task.findings is None else task.findings

    @cached_property
    def _packed_model(self) -> bytes | None:
        """It goes with every piece, so that a worker needs no setting up."""
        return None if self._model is Model.bundled() else pickle.dumps(replace(self._model))


def _work(packed_model: bytes | None, piece: Piece) -> bytes:
    return packed(_bounded(read_piece(_unpacked(packed_model), piece)))


def _bounded(findings: Iterator[Finding]) -> list[Finding] | None:
    """None if the piece is far longer than its file said."""
    kept = list(islice(findings, _MOST_FINDINGS))
    return kept if len(kept) < _MOST_FINDINGS else None


@lru_cache(maxsize=1)
def _unpacked(packed_model: bytes | None) -> Model:
    return Model.bundled() if packed_model is None else pickle.loads(packed_model)
