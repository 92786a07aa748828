"""Runs `posecue watch` on many RTSP cameras, and prints a Markdown table. For Linux.

Delays end when a plain pyzmq subscriber has the event, and start at one of three moments:

- The arrival of the frame that brought the event about. This is the frame's time in posecue: when
  it would leave the decoder at the stream's best pace, so jitter and all waiting count as delay.
- When the camera was due to send that frame. This adds the server, FFmpeg's parser and decoding.
- The event's own `time`, the newest frame that shows the action. This adds the wait for the judge.
  `end` events are left out here, as they wait on purpose for the action to resume.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import zmq

from experiments.table import print_header, print_row

from .footage import room_clips
from .listening import WARM_UP_SECONDS, Message, Usage, receive, wait_until_online
from .rtsp_cameras import (
    FPS,
    HEIGHT,
    KEY_FRAME_SECONDS,
    WIDTH,
    Camera,
    encode_reel,
    free_port,
    require_programs,
    rtsp_server,
    running_cameras,
)

_CLIPS = 4


@dataclass(frozen=True)
class Run:
    """What happened after the warm-up."""

    cameras: dict[str, Camera]
    statuses: list[Message]
    events: list[Message]
    causes: dict[tuple[str, str, float], tuple[float, float]]  # see traced_watch
    before: Usage
    after: Usage


def main() -> None:
    parser = argparse.ArgumentParser(
        "tools/benchmark cameras",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("data", type=Path, help="the folder with clips/")
    parser.add_argument("--cameras", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=30)
    arguments = parser.parse_args()
    if arguments.cameras < 2 or arguments.seconds < 3:
        parser.error("it takes at least 2 cameras and 3 seconds")
    clips = room_clips(arguments.data, "lecture_room")[:_CLIPS]
    require_programs()

    with tempfile.TemporaryDirectory() as scratch, rtsp_server(Path(scratch)) as server:
        encode_reel(clips, reel := Path(scratch, "reel.mp4"))
        runs = []
        for number in (1, arguments.cameras):
            with running_cameras(reel, server, number) as cameras:
                runs.append(_watch(cameras, arguments.seconds, Path(scratch)))
    caption = (
        f"{arguments.cameras} RTSP cameras, {WIDTH}x{HEIGHT} H.264 at {FPS} frames a second,\n"
        f"for {arguments.seconds:g} s on {len(os.sched_getaffinity(0))} cores"
    )
    print_header(caption, "Measure", "Result", "Target")
    for row in (*_frame_rows(runs[1]), *_usage_rows(*runs), *_event_rows(runs[1])):
        print_row(*row)


def _watch(cameras: dict[str, Camera], seconds: float, scratch: Path) -> Run:
    trace = scratch / "trace.json"
    # Or each run would leave an event log among the user's own.
    environment = os.environ | {"XDG_DATA_HOME": str(scratch)}
    endpoint = f"tcp://127.0.0.1:{free_port()}"
    command = [sys.executable, "-m", f"{__package__}.traced_watch", str(trace), "watch"]
    command += ["--publish", endpoint, *(f"{name}={cam.url}" for name, cam in cameras.items())]
    with (
        zmq.Context() as context,
        context.socket(zmq.SUB) as socket,
        subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as watch,
    ):
        try:
            socket.subscribe(b"")
            socket.connect(endpoint)
            wait_until_online(socket, set(cameras), watch)
            list(receive(socket, WARM_UP_SECONDS))
            before = Usage.of(watch.pid)
            messages = list(receive(socket, seconds))
            after = Usage.of(watch.pid)
        finally:
            watch.terminate()
    statuses = [message for message in messages if message["type"] == "status"]
    if watch.returncode or any(status["state"] != "online" for status in statuses):
        raise SystemExit("posecue watch failed, or lost a camera")
    events = [message for message in messages if message["type"] != "status"]
    causes = {tuple(row[:3]): tuple(row[3:]) for row in json.loads(trace.read_text())}
    return Run(cameras, statuses, events, causes, before, after)


def _frame_rows(run: Run) -> Iterator[tuple[str, str, str]]:
    by_camera = defaultdict(list)
    for status in run.statuses:
        by_camera[status["source"]].append(status)
    steps = [step for statuses in by_camera.values() for step in pairwise(statuses)]
    durations = [new["time"] - old["time"] for old, new in steps]
    decoded, processed = (
        np.dot(durations, [new[rate] for _, new in steps])
        for rate in ("input_fps", "processed_fps")
    )
    dropped = sum(new["dropped"] - old["dropped"] for old, new in steps)
    seconds = sum(durations) / len(run.cameras)
    yield "Frames dropped", f"{dropped / decoded:.2%} ({dropped} of {decoded:.0f})", "under 1%"
    # A decoder that falls behind drops nothing, and shows only here.
    yield "Frames decoded a second", f"{decoded / seconds:.1f} of {FPS * len(run.cameras)}", ""
    yield "Frames processed a second", f"{processed / seconds:.1f}", ""


def _usage_rows(single: Run, run: Run) -> Iterator[tuple[str, str, str]]:
    number, one, total = len(run.cameras), single.after.megabytes, run.after.megabytes
    further = f"{(total - one) / (number - 1):.1f} MB ({one:.0f} MB with one, {total:.0f} with all)"
    yield "Resident memory, each further camera", further, "under 25 MB"
    yield "Resident memory, total over cameras", f"{total / number:.1f} MB", ""
    yield "Threads", f"{run.after.threads} ({single.after.threads} with one camera)", ""
    cpu = run.after.cores_since(run.before)
    yield "CPU of `watch`", f"{cpu:.0%} of one core", ""


def _event_rows(run: Run) -> Iterator[tuple[str, str, str]]:
    kinds = Counter(event["type"] for event in run.events)
    yield "Events", ", ".join(f"{kinds[kind]} {kind}" for kind in ("start", "update", "end")), ""
    since_arrival, since_sending = [], []
    for event in run.events:
        arrival, key_frame = run.causes[event["id"], event["type"], event["time"]]
        # Key frames are sent at known moments, so they tell how long frames are under way.
        transit = (key_frame - run.cameras[event["source"]].first_key_frame) % KEY_FRAME_SECONDS
        since_arrival.append(event["received"] - arrival)
        since_sending.append(event["received"] - arrival + transit)
    since_time = [e["received"] - e["time"] for e in run.events if e["type"] != "end"]
    yield "Delay from the deciding frame's arrival", _percentiles(since_arrival), "at most 100 ms"
    yield "Delay from the camera's sending that frame", _percentiles(since_sending), ""
    yield "Delay from the `time` of a start or update", _percentiles(since_time), ""


def _percentiles(delays: list[float]) -> str:
    if not delays:
        return "no event"
    median, high = 1000 * np.percentile(delays, [50, 95])
    return f"{high:.0f} ms at the 95th percentile (median {median:.0f})"


if __name__ == "__main__":
    main()
