"""Keeps in touch with a Dask scheduler, as it comes and goes."""

import asyncio
import os
import ssl
import threading
from collections.abc import Callable, Coroutine, Mapping
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

from distributed import Client
from distributed.comm.core import FatalCommClosedError
from distributed.utils import LoopRunner

from posecue.errors import ClusterError, PosecueError
from posecue.execution.dask_calls import ANSWER_SECONDS, within_time

WorkerFacts = Mapping[str, Mapping[str, Any]]
"""What the scheduler says of each worker, by its address."""

_ASKING_SECONDS = 1.0
_POLL_SECONDS = _CLOSING_SECONDS = 0.1


class Connection:
    """On a thread of its own, so that a scheduler that hangs cannot keep anyone from stopping."""

    def __init__(self, address: str, hear: Callable[[Client, WorkerFacts], None]) -> None:
        """`hear` is called each second. A client that fails once is closed, and another made."""
        self.is_cut_off = False
        self._address, self._hear = address, hear
        self._opened, self._closed = Future[None](), threading.Event()
        self._thread = threading.Thread(target=self._run, name="scheduler", daemon=True)

    def open(self, should_stop: Callable[[], bool]) -> None:
        """Returns once `hear` has, or when told to stop. Raises ClusterError if it fails now."""
        self._thread.start()
        while not should_stop():
            if wait([self._opened], _POLL_SECONDS).done:
                return self._opened.result()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_CLOSING_SECONDS)

    def _run(self) -> None:
        while not self._closed.is_set():
            try:
                self._follow(_connect(self._address))
            except Exception as error:  # Dask has many ways to say that its scheduler is gone.
                if not self._opened.done():
                    return self._opened.set_exception(self._explained(error))
            self._closed.wait(_ASKING_SECONDS)

    def _follow(self, client: Client) -> None:
        try:
            while client.scheduler and client.status == "running" and not self._closed.is_set():
                self._hear(client, within_time(client, client.scheduler.identity)["workers"])
                self.is_cut_off = False
                if not self._opened.done():
                    self._opened.set_result(None)
                self._closed.wait(_ASKING_SECONDS)
        finally:
            self.is_cut_off = True
            client.close()

    def _explained(self, error: Exception) -> PosecueError:
        if isinstance(error, PosecueError):
            return error
        cause = str(error)
        if isinstance(error, FatalCommClosedError | ssl.SSLError | FileNotFoundError | TypeError):
            cause = f"check the TLS files in Dask's config ({error.__cause__ or error})"
        elif isinstance(error, OSError):
            cause = "no answer"
        return ClusterError(f"cannot reach the scheduler at {self._address}: {cause}")


def on_clients_loop(work: Coroutine[Any, Any, Any]) -> Future[Any]:
    """Not in Dask's thread for callbacks, which Python would wait for as it exits."""
    loop: Any = _loop_runner(os.getpid()).loop
    return asyncio.run_coroutine_threadsafe(work, loop.asyncio_loop)


class _Client(Client):
    def __del__(self) -> None:
        """Dask's would wait 20 s for a client that was left half open as Python exits."""


def _connect(address: str) -> Client:
    loop = _loop_runner(os.getpid()).loop
    return _Client(  # type: ignore[no-untyped-call]
        address, loop, ANSWER_SECONDS, set_as_default=False, name="posecue"
    )


@cache
def _loop_runner(process: int) -> LoopRunner:
    """One for all clients: a client that fails to connect leaves its own running for ever."""
    (runner := LoopRunner()).start()
    return runner
