"""Shares pieces out among workers, and hands back their findings in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from posecue.errors import WorkerFileError
from posecue.execution import Workers, usable_cores
from posecue.model import Model
from posecue.scanning.pieces import Piece
from posecue.scanning.reading import Finding, kept_findings, read_piece

# Less video than this is scanned in about the time that workers take to start.
WORTHWHILE_SECONDS = 45.0
# Pieces differ in cost, and nobody should idle behind a slow one.
_AHEAD_PER_WORKER = 6
_POLL_SECONDS = 0.1


@dataclass(slots=True)
class _Task:
    index: int  # of the file
    piece: Piece
    is_free: bool  # whether anyone may yet read it ahead of its turn
    future: Future[list[Finding] | None] | None = None  # if a worker took it
    findings: list[Finding] | None = None  # if this process did


class Sharing:
    """Without a cluster this process is one of the workers, which saves starting one.

    It also reads whatever the others cannot or fail to deliver, with the same result.
    """

    def __init__(
        self,
        model: Model,
        pieces: Iterator[tuple[int, Piece]],
        workers: int | Workers | None,
        should_stop: Callable[[], bool],
        *,
        ends_only: bool,
    ) -> None:
        """Each piece comes with the index of its file. `workers` is a cluster, or cores to use."""
        self._model, self._should_stop = model, should_stop
        self._done_with = -1
        self._coming = (
            _Task(index, piece, piece.can_wait(ends_only))
            for index, piece in pieces
            if index > self._done_with
        )
        self._tasks: deque[_Task] = deque()
        self._joins_in = not isinstance(workers, Workers)
        self._others = workers if isinstance(workers, Workers) else self._processes(workers)
        self._submit = self._others.prepare(partial(_work, model)) if self._others else None
        self._running: list[Future[list[Finding] | None]] = []

    def close(self) -> None:
        if self._others:
            self._others.close()

    def readings(self, index: int) -> Iterator[tuple[Piece, Iterable[Finding]]]:
        """The pieces of one file. What is left of earlier files is dropped."""
        self._done_with = index - 1
        while self._tasks and self._tasks[0].index < index:
            self._tasks.popleft()
        while self._look_ahead() and self._tasks[0].index == index:
            if not self._joins_in:
                self._keep_others_busy()
            task = self._tasks.popleft()
            yield task.piece, self._findings(task)

    def read_here(self, piece: Piece) -> Iterator[Finding]:
        for finding in read_piece(self._model, piece, self._should_stop):
            self._keep_others_busy()
            yield finding

    def _processes(self, cores: int | None) -> Workers | None:
        if (needed := self._cores_needed(cores)) > 1:
            from posecue.execution.processes import Processes

            with suppress(OSError, NotImplementedError):  # Some sandboxes have no semaphores.
                return Processes(needed - 1)
        return None

    def _cores_needed(self, most: int | None) -> int:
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
        ahead = _AHEAD_PER_WORKER * (self._others.count + 1) if self._others else 1
        self._tasks.extend(islice(self._coming, max(ahead - len(self._tasks), 0)))
        return bool(self._tasks)

    def _keep_others_busy(self) -> None:
        if not (self._others and self._submit):
            return
        self._running = [future for future in self._running if not future.done()]
        free, others = [task for task in self._tasks if task.is_free], self._others.count
        if self._joins_in:
            # Each has its next piece waiting, except near the end, when others may be free sooner.
            wanted = others * (2 if len(free) > others + 1 else 1)
            free = free[: max(wanted - len(self._running), 0)]
        for task in free:
            task.is_free = False
            with suppress(BrokenExecutor, OSError):
                task.future = self._submit(task.piece, Path(task.piece.path))
                self._running.append(task.future)

    def _findings(self, task: _Task) -> Iterable[Finding]:
        while task.future and not self._should_stop():
            self._keep_others_busy()
            if task.future.done():
                try:
                    task.findings = task.future.result()
                except WorkerFileError as error:
                    task.findings = [error]
                except BrokenExecutor:
                    pass
                break
            if spare := next((other for other in self._tasks if other.is_free), None):
                spare.is_free = False
                spare.findings = kept_findings(
                    self._model, spare.piece, self.read_here(spare.piece)
                )
            else:
                wait([task.future], _POLL_SECONDS)
        return self.read_here(task.piece) if task.findings is None else task.findings


def _work(model: Model, piece: Piece) -> list[Finding] | None:
    return kept_findings(model, piece, read_piece(model, piece))
