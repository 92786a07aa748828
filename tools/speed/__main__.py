"""Times Detector.process beside its peers, in one run, and prints Markdown tables."""

import argparse
from pathlib import Path

from posecue import _core

from .footage import footage
from .growth import print_growth
from .peers import compare, draw
from .stages import print_stages


def main() -> None:
    parser = argparse.ArgumentParser("tools/benchmark", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/")
    parser.add_argument("peers", type=Path, help="the folder with the peers' model files")
    parser.add_argument("--mediapipe", type=Path, required=True, help="a Python that has it")
    parser.add_argument("--chart", type=Path, metavar="OUT.svg", help="draw the first table")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"SIMD target {_core.simd_target()}\n")
    videos = footage(arguments.data)
    times = compare(videos, arguments.peers, arguments.mediapipe, arguments.repeats)
    if arguments.chart:
        draw(times, arguments.chart)
    for section in (print_stages, print_growth):
        print()
        section(videos, arguments.repeats)


if __name__ == "__main__":
    main()
