"""A real Dask scheduler and its workers, all on loopback."""

import sys
from contextlib import ExitStack
from pathlib import Path

from support.network import free_port, is_listening, wait_until
from support.processes import Process

# The scheduler must need no posecue, so here it has none.
_DASK = "import sys; {}; from dask.__main__ import main; main()"
WITHOUT_POSECUE = "sys.modules['posecue'] = None"


class DaskCluster:
    """Its programs log all that they can, and run in a folder of their own."""

    def __init__(self, folder: Path, workers: int = 2):
        self._folder, self._port, self._first_workers = folder, free_port(), workers
        self._stack = ExitStack()
        self._programs: list[Process] = []
        self.address = f"tcp://127.0.0.1:{self._port}"
        self.workers: dict[str, Process] = {}

    def __enter__(self):
        with self._stack:
            self.start_scheduler()
            self.add_workers(self._first_workers)
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    @property
    def logs(self) -> str:
        return "".join(program.stdout + program.stderr for program in self._programs)

    def start_scheduler(self) -> None:
        self.scheduler = self._start(WITHOUT_POSECUE, "scheduler", "--port", self._port)
        wait_until(lambda: is_listening(self._port), "the scheduler")

    def add_workers(self, count: int, *options: str, preamble: str = "pass") -> list[str]:
        """Gives their addresses. `preamble` is Python that each runs first."""
        started = {}
        for port in (free_port() for _ in range(count)):
            own = ("--worker-port", port, "--nthreads", 1, "--no-nanny", *options)
            started[f"tcp://127.0.0.1:{port}"] = self._start(preamble, "worker", self.address, *own)
        for worker in started.values():
            worker.wait_for_log("Registered to")
        self.workers |= started
        return list(started)

    def _start(self, preamble: str, *arguments) -> Process:
        loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        program = Process(
            [sys.executable, "-c", _DASK.format(preamble), *map(str, arguments), *loopback],
            cwd=self._folder,
            DASK_LOGGING__DISTRIBUTED="debug",
            DASK_TEMPORARY_DIRECTORY=str(self._folder),
        )
        self._programs.append(program)
        self._stack.callback(program.stop, 9)
        return program
