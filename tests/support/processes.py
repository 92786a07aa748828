"""Runs programs as a user would."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from support.network import PATIENCE_SECONDS, wait_until

EXIT_SECONDS = 2


def posecue_command(*arguments) -> list[str]:
    return [sys.executable, "-m", "posecue", *map(str, arguments)]


def run_posecue(*arguments, cwd=None, **environment) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        posecue_command(*arguments),
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=6 * PATIENCE_SECONDS,
    )


def json_lines(text: str) -> list[dict]:
    return [json.loads(line) for line in text.splitlines()]


class Process:
    """A program in the background, whose output can be read while it runs."""

    def __init__(self, command: list[str], cwd: Path | None = None, **environment: str):
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=pipe,
            stderr=pipe,
            text=True,
            cwd=cwd,
            env=os.environ | environment,
        )
        self.pid = self._process.pid
        self.stdout = self.stderr = ""
        self._readers = [
            threading.Thread(target=self._collect, args=[name]) for name in ("stdout", "stderr")
        ]
        for reader in self._readers:
            reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop(signal.SIGKILL)
        print(self.stderr, file=sys.stderr)  # pytest shows this if the test failed.

    def wait(self, seconds: float = PATIENCE_SECONDS) -> int:
        status = self._process.wait(seconds)
        for reader in self._readers:
            reader.join()
        return status

    def stop(self, number: int = signal.SIGTERM) -> int:
        """Signals the program, which must then exit promptly."""
        self.signal(number)
        deadline = self._own_clock() + EXIT_SECONDS
        while self._process.poll() is None:
            assert self._own_clock() < deadline, f"it did not exit within {EXIT_SECONDS} s"
            time.sleep(0.01)
        return self.wait()

    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    def wait_for_log(self, text: str) -> None:
        wait_until(lambda: text in self.stderr, repr(text))

    def messages(self, **fields) -> list[dict]:
        """The JSON lines printed so far that have these values."""
        return [line for line in json_lines(self.stdout) if fields.items() <= line.items()]

    def wait_for(self, where: Callable[[dict], bool] = bool, **fields) -> dict:
        wait_until(lambda: any(map(where, self.messages(**fields))), f"a message with {fields}")
        return next(filter(where, self.messages(**fields)))

    def _own_clock(self) -> float:
        """On Linux it stands still while the program waits for a core that other tests hold."""
        statistics = Path(f"/proc/{self.pid}/schedstat")
        queued = int(statistics.read_text().split()[1]) if statistics.exists() else 0
        return time.monotonic() - queued / 1e9

    def _collect(self, name: str) -> None:
        with getattr(self._process, name) as pipe:
            for line in pipe:
                setattr(self, name, getattr(self, name) + line)


_PLAIN_SUBSCRIBER = """
import json, sys, zmq
socket = zmq.Context().socket(zmq.SUB)
socket.reconnect_ivl = 10
socket.subscribe(b"")
socket.connect(sys.argv[1])
print("ready", file=sys.stderr, flush=True)
while True:
    topic, body = socket.recv_multipart()
    print(json.dumps({"topic": topic.decode(), **json.loads(body)}), flush=True)
"""


def plain_subscriber(endpoint: str) -> Process:
    """Another process that knows only pyzmq, and prints each message with its topic."""
    process = Process([sys.executable, "-c", _PLAIN_SUBSCRIBER, endpoint])
    process.wait_for_log("ready")
    return process
