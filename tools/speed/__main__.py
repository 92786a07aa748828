"""Times Detector.process beside its peers, in one run, and prints a Markdown table."""

import argparse
import statistics
import tempfile
from pathlib import Path

from posecue import _core

from .contenders import CascadeDpm, MoveNet, run_posecue
from .footage import footage


def main() -> None:
    parser = argparse.ArgumentParser("tools/benchmark", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/")
    parser.add_argument("peers", type=Path, help="the folder with the peers' model files")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"Median CPU milliseconds a frame; SIMD target {_core.simd_target()}\n")
    print("| Footage | posecue | Cascade DPM | MoveNet | posecue's events |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        peers = CascadeDpm(arguments.peers, Path(scratch)), MoveNet(arguments.peers)
        for name, frames in footage(arguments.data).items():
            # Taking turns spreads the machine's ups and downs over all three.
            runs = [
                [run(frames) for run in (run_posecue, *peers)] for _ in range(arguments.repeats)
            ]
            ours, *theirs = (
                1000 * statistics.median(seconds for seconds, _ in results) / len(frames)
                for results in zip(*runs, strict=True)
            )
            cells = " | ".join(f"{peer:.2f} ({peer / ours:.1f}x)" for peer in theirs)
            print(f"| {name} | {ours:.2f} | {cells} | {runs[0][0][1]} |", flush=True)


if __name__ == "__main__":
    main()
