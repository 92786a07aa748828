"""Runs a job on every clip, on all cores, with results that do not depend on their number."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Self, TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")


def one_blas_thread() -> AbstractContextManager[object]:
    """Jobs already keep every core busy, and BLAS sums differently on more threads."""
    return threadpool_limits(1)


class Workers:
    """Threads suffice, as the core releases the GIL."""

    def __init__(self) -> None:
        self._count = os.cpu_count() or 1
        self._pool = ThreadPoolExecutor(self._count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def each(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the items' order."""
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(self._pool.submit(job, item))
            if len(pending) > 4 * self._count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def each(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    with Workers() as workers:
        yield from workers.each(job, items)
