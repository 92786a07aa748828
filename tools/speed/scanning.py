"""Times `posecue scan` on one core and on two, and how soon commands start. Prints Markdown."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av

from posecue.video import VideoFile

from .footage import room_clips

_POSECUE = [sys.executable, "-m", "posecue"]
_START_UP_REPEATS = 5


def main() -> None:
    parser = argparse.ArgumentParser("tools/benchmark scanning", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/")
    parser.add_argument("--seconds", type=float, default=600, help="of video in each scan")
    arguments = parser.parse_args()
    print_tables(arguments.data, arguments.seconds)


def print_tables(data: Path, video_seconds: float) -> None:
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("this benchmark needs two cores")
    # One room's clips are encoded alike, so they can be joined without encoding them again.
    lengths = {clip: _seconds(clip) for clip in room_clips(data, "coffee_room")}
    clips: list[Path] = []
    for clip in lengths:
        if sum(map(lengths.__getitem__, clips)) < video_seconds:
            clips.append(clip)

    print("| Scan | One core | Two cores | Speed-up | Same events |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        long_video = _concatenated(clips, Path(scratch))
        length = f"{_seconds(long_video):.0f} s of video"
        for name, videos in ((f"{len(clips)} files", clips), ("One file", [long_video])):
            (one, events), (two, others) = (_scan(videos, cores[:count]) for count in (1, 2))
            same = f"{'yes' if events == others else 'NO'} ({len(events)})"
            cells = f"{one:.1f} s | {two:.1f} s | {one / two:.2f}x | {same}"
            print(f"| {name}, {length} | {cells} |", flush=True)

    short = min(lengths, key=lambda clip: abs(lengths[clip] - 5))
    print(f"\n| From start to exit | Median of {_START_UP_REPEATS} |\n|---|---|")
    for name, command in {
        "`import posecue`": [sys.executable, "-c", "import posecue"],
        "`posecue --help`": [*_POSECUE, "--help"],
        f"`posecue scan` of a {lengths[short]:.0f} s clip": [*_POSECUE, "scan", str(short)],
    }.items():
        seconds = statistics.median(_run(command, cores)[0] for _ in range(_START_UP_REPEATS))
        print(f"| {name} | {seconds:.2f} s |", flush=True)


def _seconds(path: Path) -> float:
    with VideoFile(path) as video:
        return video.seconds or 0.0


def _concatenated(clips: list[Path], folder: Path) -> Path:
    for number, clip in enumerate(clips):
        (folder / f"{number}.mp4").symlink_to(clip.resolve())
    playlist, joined = folder / "playlist.txt", folder / "long.mp4"
    playlist.write_text("".join(f"file {number}.mp4\n" for number in range(len(clips))))
    with av.open(playlist, format="concat") as source, av.open(joined, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.size:
                packet.stream = stream
                output.mux(packet)
    return joined


def _scan(videos: list[Path], cores: list[int]) -> tuple[float, list[dict[str, object]]]:
    """The seconds taken, and the events without their ids."""
    seconds, output = _run([*_POSECUE, "scan", "--json", *map(str, videos)], cores)
    return seconds, [json.loads(line) | {"id": None} for line in output.splitlines()]


def _run(command: list[str], cores: list[int]) -> tuple[float, bytes]:
    pinned = ["taskset", "--cpu-list", ",".join(map(str, cores)), *command]
    began = time.perf_counter()
    output = subprocess.run(pinned, check=True, capture_output=True).stdout
    return time.perf_counter() - began, output


if __name__ == "__main__":
    main()
