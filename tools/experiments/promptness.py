"""How soon the bundled model's `start` events come, on the `test` clips whose timing is known."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from pathlib import Path

import numpy as np

from posecue import Detector
from posecue.execution import each
from posecue.video import read_file
from recipe.activity import active_frames
from recipe.filmed import joints_at
from recipe.mocap import ONE_OFF

from .catalogue import Row, read_rows
from .choices import add_data
from .table import print_header, print_row
from .workbench import Workbench

_LIMIT_SECONDS, _FALL_LIMIT_SECONDS = 1.0, 1.5


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")


def run(arguments: Namespace, bench: Workbench) -> None:
    rows = [row for row in read_rows(arguments.data / "clips.jsonl") if row["split"] == "test"]
    delays = defaultdict(list)
    for found in each(lambda row: _delays(arguments.data, row), rows):
        for action, delay in found.items():
            delays[action].append(delay)
    caption = "Seconds to `start`, from a repeating action's beginning or a fall's end"
    print_header(caption, "Action", "Clips", "Median", "Longest", "In time")
    for action, own in sorted(delays.items()):
        limit = _FALL_LIMIT_SECONDS if action == "fall" else _LIMIT_SECONDS
        in_time = sum(delay <= limit for delay in own)
        print_row(action, len(own), f"{np.median(own):.2f}", f"{max(own):.2f}", in_time)


def _delays(data: Path, row: Row) -> dict[str, float]:
    video, times = data / row["video"], np.arange(0, row["seconds"], 1 / row["fps"])
    joints = joints_at(video.with_suffix(".pose.json"), row["fps"], times) * (1, -1)
    moments = {}
    for action in row["actions"]:
        if action == "fall" and row["spans"]:
            moments[action] = row["spans"][0][1]
        elif action not in ONE_OFF and (active := active_frames(action, joints, times)).any():
            moments[action] = times[active][0]
    detector, delays = Detector(), {}
    for frame in read_file(video) if moments else ():
        for event in detector.process(frame.luma(), frame.time):
            if event.type == "start" and event.action in moments:
                delays.setdefault(event.action, frame.time - moments[event.action])
    return delays
