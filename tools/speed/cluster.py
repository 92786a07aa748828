"""Measures `watch`, `scan` and `train` on a Dask cluster on loopback, and prints a sizing table."""

import argparse
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import zmq
from distributed import Client

from experiments.table import print_header, print_row
from posecue.video import VideoFile

from .footage import room_clips
from .listening import WARM_UP_SECONDS, Message, Usage, receive, wait_until_online
from .rtsp_cameras import (
    Camera,
    encode_reel,
    free_port,
    require_programs,
    rtsp_server,
    running_cameras,
)

_POSECUE = [sys.executable, "-m", "posecue"]
_CAMERAS_A_WORKER = 16
_FLEETS = (100, 1000, 10_000)
# The share of a core that the sizing lets any process use.
_LOAD = 0.7


@dataclass(frozen=True)
class _Cluster:
    address: str
    scheduler: subprocess.Popen[bytes]
    workers: dict[str, subprocess.Popen[bytes]]


@dataclass(frozen=True)
class _Run:
    cores: dict[str, float]  # of "watch", "scheduler" and the mean "worker"
    worker_megabytes: float
    messages: list[Message]
    comeback_seconds: float


def main() -> None:
    parser = argparse.ArgumentParser("tools/benchmark cluster", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/")
    parser.add_argument("--seconds", type=float, default=30)
    arguments = parser.parse_args()
    require_programs()
    with tempfile.TemporaryDirectory() as name, rtsp_server(scratch := Path(name)) as server:
        os.environ.update(XDG_DATA_HOME=name, XDG_CACHE_HOME=name, DASK_TEMPORARY_DIRECTORY=name)
        encode_reel(room_clips(arguments.data, "lecture_room")[:4], reel := scratch / "reel.mp4")
        runs = []
        for workers, death in ((1, None), (2, signal.SIGKILL), (2, signal.SIGSTOP)):
            with (
                running_cameras(reel, server, workers * _CAMERAS_A_WORKER) as cameras,
                _cluster(workers) as cluster,
            ):
                runs.append(_watch(cluster, cameras, arguments.seconds, death))
        with VideoFile(reel) as video:
            megabits = 8e-6 * reel.stat().st_size / (video.seconds or math.nan)
        _print_watching(runs, arguments.seconds, megabits)
        _print_batches(arguments.data, scratch)


@contextmanager
def _cluster(workers: int) -> Iterator[_Cluster]:
    with ExitStack() as stack:

        def start(*words: object) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *map(str, words), "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        address = f"tcp://127.0.0.1:{(port := free_port())}"
        scheduler, options = start("scheduler", "--port", port), ("--no-nanny", "--nthreads", 1)
        started = {
            f"tcp://127.0.0.1:{own}": start("worker", address, "--worker-port", own, *options)
            for own in [free_port() for _ in range(workers)]
        }
        with Client(address) as client:
            client.wait_for_workers(workers)
        yield _Cluster(address, scheduler, started)


def _watch(
    cluster: _Cluster, cameras: dict[str, Camera], seconds: float, death: signal.Signals | None
) -> _Run:
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    command = [*_POSECUE, "watch", "--publish", endpoint, "--scheduler", cluster.address]
    command += [f"{name}={camera.url}" for name, camera in cameras.items()]
    with ExitStack() as stack:
        quiet = subprocess.DEVNULL
        watch = stack.enter_context(subprocess.Popen(command, stdout=quiet, stderr=quiet))
        stack.callback(watch.terminate)
        socket = stack.enter_context(stack.enter_context(zmq.Context()).socket(zmq.SUB))
        socket.subscribe(b"")
        socket.connect(endpoint)
        wait_until_online(socket, set(cameras), watch)
        list(receive(socket, WARM_UP_SECONDS))
        processes = [watch, cluster.scheduler, *cluster.workers.values()]
        before = [Usage.of(process.pid) for process in processes]
        messages = list(receive(socket, seconds))
        after = [Usage.of(process.pid) for process in processes]
        comeback = _comeback(cluster, socket, messages, death) if death else math.nan
    own, scheduler, *workers = map(Usage.cores_since, after, before)
    cores = {"watch": own, "scheduler": scheduler, "worker": sum(workers) / len(workers)}
    return _Run(cores, after[-1].megabytes, messages, comeback)


def _comeback(
    cluster: _Cluster, socket: zmq.Socket, earlier: list[Message], death: signal.Signals
) -> float:
    """Seconds until all the cameras of one worker are online on the other."""
    victim, survivor = cluster.workers
    lost = {message["source"] for message in earlier if message.get("worker") == victim}
    cluster.workers[victim].send_signal(death)
    died = time.time()
    for message in receive(socket, 60):
        if (message.get("worker"), message.get("state")) == (survivor, "online"):
            lost.discard(message["source"])
        if not lost:
            return message["received"] - died
    raise SystemExit(f"never came back: {', '.join(sorted(lost))}")


def _print_watching(runs: list[_Run], seconds: float, megabits: float) -> None:
    one, killed, frozen = runs
    camera_seconds = 2 * _CAMERAS_A_WORKER * 2 * seconds
    messages = killed.messages + frozen.messages
    sizes = [len(json.dumps(message, separators=",:")) for message in messages]
    logged = [n for n, m in zip(sizes, messages, strict=True) if m["type"] in ("start", "end")]
    two = {name: (killed.cores[name] + frozen.cores[name]) / 2 for name in one.cores}
    worker = two["worker"] / _CAMERAS_A_WORKER
    watch, scheduler = ((two[n] - one.cores[n]) / _CAMERAS_A_WORKER for n in ("watch", "scheduler"))
    rate, kilobytes = len(messages) / camera_seconds, sum(sizes) / camera_seconds / 1e3
    gigabytes_a_day = sum(logged) / camera_seconds * 86400 / 1e9

    print_header("Measured", "Measure", "Result")
    print_row("Worker CPU, a camera", f"{worker:.2%} of a core")
    print_row(f"Memory of a worker with {_CAMERAS_A_WORKER}", f"{killed.worker_megabytes:.0f} MB")
    print_row("CPU of `watch`, each further camera", f"{watch:.3%} of a core")
    print_row("CPU of the scheduler, each further camera", f"{scheduler:.3%} of a core")
    print_row("Video, a camera", f"{megabits:.2f} Mbit/s")
    print_row("Messages, a camera", f"{rate:.2f} a second, {kilobytes:.2f} kB/s")
    print_row("Starts and ends, a camera", f"{len(logged) / camera_seconds:.2f} a second")
    print_row("Frames dropped", sum(map(_dropped, (killed, frozen))))
    print_row("Cameras back after a worker is killed", f"{killed.comeback_seconds:.1f} s")
    print_row("Cameras back after a worker freezes", f"{frozen.comeback_seconds:.1f} s")

    print_header("Calculated", "Cameras", *(f"{cameras:,}" for cameras in _FLEETS))
    for name, each, form in (
        ("Worker cores", worker / _LOAD, "whole"),
        ("Worker memory, GB", killed.worker_megabytes / _CAMERAS_A_WORKER / 1e3, "whole"),
        ("Video into the workers, Mbit/s", megabits, "whole"),
        ("Messages a second", rate, "whole"),
        ("To each subscriber, Mbit/s", 8e-3 * kilobytes, ".1f"),
        ("Event log, GB a day", gigabytes_a_day, ".1f"),
        ("Pairs of `watch` and scheduler", max(watch, scheduler) / _LOAD, "whole"),
    ):
        totals = (each * cameras for cameras in _FLEETS)
        print_row(
            name, *(f"{math.ceil(n):,}" if form == "whole" else f"{n:{form}}" for n in totals)
        )


def _dropped(run: _Run) -> int:
    statuses = [message for message in run.messages if message["type"] == "status"]
    first, last = ({s["source"]: s["dropped"] for s in own} for own in (statuses[::-1], statuses))
    return sum(last.values()) - sum(first.values())


def _print_batches(data: Path, scratch: Path) -> None:
    classes = scratch / "classes"
    for action in ("jack", "wave1", "wave2", "bend"):
        (classes / action).mkdir(parents=True)
        for clip in data.glob(f"clips/weizmann/*_{action}.mp4"):
            (classes / action / clip.name).symlink_to(clip.absolute())
    commands = {
        "scan": ["scan", *room_clips(data, "coffee_room")],
        "train": ["train", classes, "-o", scratch / "detector.npz"],
        "clips train": ["clips", "train", classes, "-o", scratch / "classifier.npz"],
    }
    print_header("From start to exit", "Command", "This machine", "Two workers", "Ratio")
    with _cluster(2) as cluster:
        for name, words in commands.items():
            here, there = (_timed(*words, *more) for more in ([], ["--scheduler", cluster.address]))
            print_row(f"`{name}`", f"{here:.1f} s", f"{there:.1f} s", f"{there / here:.2f}x")


def _timed(*words: object) -> float:
    began = time.perf_counter()
    subprocess.run([*_POSECUE, *map(str, words)], check=True, capture_output=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    main()
