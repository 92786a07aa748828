"""Times the clip classifier beside OpenCV's Farneback flow, in one run and on one thread."""

import argparse
import time
from collections import deque
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from experiments.catalogue import read_rows
from experiments.table import print_header, print_row
from posecue import _core
from posecue.clips import ClipModel, classify
from posecue.video import Frame, read_file

_EVERY = 30  # of JHMDB's clips, which are 320x240


def main() -> None:
    parser = argparse.ArgumentParser("tools/benchmark clips", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with jhmdb.jsonl")
    parser.add_argument("model", type=Path, help="from `tools/experiment clips`")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    model = ClipModel.load(arguments.model)
    contenders: dict[str, Callable[[Path, list[Frame]], object]] = {
        "Farneback flow alone": lambda _, frames: _farneback(frames),
        "Trajectories and all descriptors": lambda _, frames: deque(
            model.describer().describe(frames), maxlen=0
        ),
        "All of `classify`, with decoding": lambda path, _: classify(model, path),
    }
    seconds, pairs = dict.fromkeys(contenders, 0.0), 0
    rows = read_rows(arguments.data / "jhmdb.jsonl")[::_EVERY]
    # Clip by clip in turn, so that all meet the same load on the machine.
    for row in rows:
        frames = list(read_file(path := arguments.data / row["video"]))
        pairs += len(frames) - 1
        for name, work in contenders.items():
            start = time.process_time()
            work(path, frames)
            seconds[name] += time.process_time() - start
    caption = f"{len(rows)} clips, {pairs} pairs of frames, SIMD target {_core.simd_target()}"
    print_header(caption, "", "CPU ms a frame", "Share of Farneback")
    for name, own in seconds.items():
        print_row(name, f"{1e3 * own / pairs:.2f}", f"{own / seconds['Farneback flow alone']:.2f}")


def _farneback(frames: list[Frame]) -> None:
    for before, after in pairwise(frame.luma() for frame in frames):
        cv2.calcOpticalFlowFarneback(before, after, None, 0.5, 3, 15, 3, 5, 1.2, 0)


if __name__ == "__main__":
    main()
