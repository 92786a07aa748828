"""Worker processes on this machine."""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from loky import ProcessPoolExecutor

from posecue.execution.packing import packed
from posecue.execution.workers import Item, Result, Submit, Workers

ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_ORPHAN_CHECK_SECONDS = _TIDYING_SECONDS = 0.5


class Processes(Workers):
    """loky's, which unlike the standard library's do not run the user's script again."""

    def __init__(self, count: int) -> None:
        if multiprocessing.current_process().daemon:
            raise OSError("a daemonic process may not have children")
        # Started later, it would unblock SIGINT just before the first worker is made.
        resource_tracker.ensure_running()
        self._count = count
        self._earlier_threads = set(threading.enumerate())
        self._pool = ProcessPoolExecutor(
            count, initializer=_end_with, initargs=(os.getpid(),), env=ONE_BLAS_THREAD
        )

    @property
    def count(self) -> int:
        return self._count

    def prepare(self, job: Callable[[Item], Result]) -> Submit[Item, Result]:
        packed_job = packed(job)  # It goes with every item, so that a worker needs no setting up.

        def submit(item: Item, reads: Path | None) -> Future[Result]:
            with _interrupts_blocked():
                return self._pool.submit(_work, packed_job, item)

        return submit

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)
        # This daemon frees the pool's locks. If the program ends first, loky warns of a leak.
        for thread in set(threading.enumerate()) - self._earlier_threads:
            if thread.name == "QueueFeederThread":
                thread.join(_TIDYING_SECONDS)


class _Packed:
    """Is unpickled as the value itself."""

    def __init__(self, value: object) -> None:
        self._bytes = packed(value)

    def __reduce__(self) -> tuple[object, ...]:
        return pickle.loads, (self._bytes,)


def _work(packed_job: bytes, item: object) -> _Packed:
    return _Packed(_unpacked(packed_job)(item))


@lru_cache(maxsize=1)
def _unpacked(packed_job: bytes) -> Callable[[Any], object]:
    return pickle.loads(packed_job)


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C is left to their parent even while they start."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot dismiss its workers."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_ORPHAN_CHECK_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
