"""Listens to a running `posecue watch`, and reads what processes use."""

import json
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import psutil
import zmq

Message = dict[str, Any]  # as published, and the Unix time when it was "received"

WARM_UP_SECONDS = 5
_CONNECTING_SECONDS = 60


@dataclass(frozen=True)
class Usage:
    time: float
    cpu_seconds: float
    megabytes: float
    threads: int

    @classmethod
    def of(cls, pid: int) -> "Usage":
        process = psutil.Process(pid)
        cpu, megabytes = process.cpu_times(), process.memory_info().rss / 1e6
        return cls(time.time(), cpu.user + cpu.system, megabytes, process.num_threads())

    def cores_since(self, before: "Usage") -> float:
        return (self.cpu_seconds - before.cpu_seconds) / (self.time - before.time)


def receive(socket: zmq.Socket, seconds: float) -> Iterator[Message]:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0 and socket.poll(int(1000 * left)):
        _, body = socket.recv_multipart()
        yield {"received": time.time(), **json.loads(body)}


def wait_until_online(socket: zmq.Socket, names: set[str], watch: subprocess.Popen) -> None:
    deadline = time.monotonic() + _CONNECTING_SECONDS
    while names:
        if watch.poll() is not None or time.monotonic() > deadline:
            raise SystemExit(f"never came online: {', '.join(sorted(names))}")
        names = names - {m["source"] for m in receive(socket, 1) if m.get("state") == "online"}
