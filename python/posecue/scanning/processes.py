"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
_ORPHAN_CHECK_SECONDS = _TIDYING_SECONDS = 0.5


def usable_cores() -> int:
    """Within the CPU affinity and any container's quota."""
    from loky import cpu_count

    return cpu_count()


class Processes(Executor):
    """loky's, which unlike the standard library's do not run the user's script again."""

    def __init__(self, count: int) -> None:
        from multiprocessing import resource_tracker

        from loky import ProcessPoolExecutor

        if multiprocessing.current_process().daemon:
            raise OSError("a daemonic process may not have children")
        # Started later, it would unblock SIGINT just before the first worker is made.
        resource_tracker.ensure_running()
        self._earlier_threads = set(threading.enumerate())
        self._pool = ProcessPoolExecutor(
            count, initializer=_end_with, initargs=(os.getpid(),), env=ONE_BLAS_THREAD
        )

    def submit(self, job: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with _interrupts_blocked():
            return self._pool.submit(job, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.shutdown(wait, kill_workers=cancel_futures)
        # This daemon frees the pool's locks. If the program ends first, loky warns of a leak.
        for thread in set(threading.enumerate()) - self._earlier_threads:
            if wait and thread.name == "QueueFeederThread":
                thread.join(_TIDYING_SECONDS)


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
