"""Peak memory while training on many copies of all the clips."""

import resource
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from posecue.datasets.labels import LabelledVideo
from posecue.execution import each
from posecue.training.frames import cached_frames
from posecue.training.options import Options

from .catalogue import read_rows
from .choices import add_data
from .jhmdb import side
from .table import print_header, print_row, seconds_cell
from .workbench import Workbench


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl and jhmdb.jsonl")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--passes", type=float, default=Options.passes, help="of mining")


def run(arguments: Namespace, bench: Workbench) -> None:
    """JHMDB's clips are the actions, and all others show none."""
    data, films = arguments.data, read_rows(arguments.data / "jhmdb.jsonl")
    classes = sorted({row["label"] for row in films})
    training, test = (side(data, films, classes, name) for name in ("train", "test"))
    others = (LabelledVideo(data / row["video"]) for row in read_rows(data / "clips.jsonl"))
    once = (*training.videos, *test.videos, *others)
    # Copies share their decoded frames, which lie on disk and take no memory either way.
    stored = each(lambda v: cached_frames(v, bench.cache, Options().geometry)[1][-1], once)
    hours = arguments.copies * sum(stored) / 3600
    videos = tuple(
        replace(v, person=f"{n} {v.path}") for n in range(arguments.copies) for v in once
    )
    _, seconds = bench.train("model", replace(training, videos=videos), passes=arguments.passes)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    print_header("Memory", "Videos", "Hours", "Peak memory, GB", "Training, s")
    print_row(len(videos), f"{hours:.1f}", f"{peak:.2f}", seconds_cell(seconds))
