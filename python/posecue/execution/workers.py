"""The interface that all kinds of workers have, and the simplest kind."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Submit = Callable[[Item, Path | None], Future[Result]]
"""Takes an item, and the user's file that the job reads for it, if any."""

_AHEAD_PER_WORKER = 4


def usable_cores() -> int:
    """Within the CPU affinity and any container's quota."""
    from loky import cpu_count

    return cpu_count()


def one_blas_thread() -> AbstractContextManager[object]:
    """Jobs already keep every core busy, and BLAS sums differently on more threads."""
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


class Workers(ABC):
    """A job and its items may be copied, so a job must tell all through its result."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    @abstractmethod
    def count(self) -> int:
        """How many items can be worked on at once."""

    @abstractmethod
    def prepare(self, job: Callable[[Item], Result]) -> Submit[Item, Result]: ...

    @abstractmethod
    def close(self) -> None:
        """Drops the work that is left."""

    def each(
        self,
        job: Callable[[Item], Result],
        items: Iterable[Item],
        reads: Callable[[Item], Path] | None = None,
    ) -> Iterator[Result]:
        """Results in the items' order. `reads` gives the user's file behind an item."""
        submit, pending = self.prepare(job), deque[Future[Result]]()
        for item in items:
            pending.append(submit(item, reads(item) if reads else None))
            if len(pending) > _AHEAD_PER_WORKER * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class Threads(Workers):
    """For jobs that spend their time in the core, which releases the GIL."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count or usable_cores()
        self._pool = ThreadPoolExecutor(self._count)

    @property
    def count(self) -> int:
        return self._count

    def prepare(self, job: Callable[[Item], Result]) -> Submit[Item, Result]:
        return lambda item, reads: self._pool.submit(job, item)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
