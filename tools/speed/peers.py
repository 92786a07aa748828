"""posecue beside its peers, as a table and a chart."""

import statistics
import tempfile
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from experiments.table import print_header, print_row
from posecue.arrays import Bytes

from .contenders import CascadeDpm, MediaPipe, MoveNet, run_posecue

_COLOURS = "#1a73e8", "#5f6368", "#9aa0a6", "#cfd3d7"


def compare(
    videos: dict[str, list[Bytes]], peers: Path, mediapipe: Path, repeats: int
) -> dict[str, dict[str, float]]:
    """Prints the table. Returns milliseconds by footage and contender."""
    times = {}
    with tempfile.TemporaryDirectory() as scratch:
        contenders = {
            "posecue": run_posecue,
            "MoveNet Lightning": MoveNet(peers),
            "MediaPipe Pose": MediaPipe(mediapipe),
            "Cascade DPM": CascadeDpm(peers, Path(scratch)),
        }
        print_header("Median CPU milliseconds a frame", "Footage", *contenders, "posecue's events")
        for name, frames in videos.items():
            # Taking turns spreads the machine's ups and downs over all of them.
            runs = [[run(frames) for run in contenders.values()] for _ in range(repeats)]
            ours, *theirs = medians = [
                1000 * statistics.median(seconds for seconds, _ in results) / len(frames)
                for results in zip(*runs, strict=True)
            ]
            cells = (f"{peer:.2f} ({peer / ours:.1f}x)" for peer in theirs)
            print_row(name, f"{ours:.2f}", *cells, runs[0][0][1])
            times[name] = dict(zip(contenders, medians, strict=True))
    return times


def draw(times: dict[str, dict[str, float]], path: Path) -> None:
    figure = Figure((8, 4.4), layout="constrained")
    longest = max(max(own.values()) for own in times.values())
    for axes, (footage, own) in zip(figure.subplots(2, 2).flat, times.items(), strict=True):
        axes.bar_label(axes.barh(list(own), list(own.values()), color=_COLOURS), fmt=" %.2f")
        axes.set(title=footage.capitalize(), xlim=(0, 1.2 * longest), xticks=[])
        axes.invert_yaxis()
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.suptitle("CPU milliseconds a frame. The peers give joints or boxes, not actions.")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "posecue"}):
        figure.savefig(path, metadata={"Date": None})
