"""JHMDB's split 1, trained from its person boxes alone."""

from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

import numpy as np

from posecue.datasets.labels import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.errors import UsageError
from posecue.video import read_file

from .catalogue import Row, read_rows
from .choices import add_data, add_only, chosen
from .table import (
    VIDEO_MAP_COLUMNS,
    percent,
    print_header,
    print_row,
    seconds_cell,
    video_map_cells,
)
from .workbench import Workbench, measure


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "jhmdb.jsonl")
    add_only(parser, "classes")
    parser.add_argument(
        "--per-class", type=int, metavar="N", help="train on at most this many clips of a class"
    )


def run(arguments: Namespace, bench: Workbench) -> None:
    if arguments.per_class is not None and arguments.per_class < 1:
        raise UsageError("--per-class must be at least 1")
    rows = read_rows(arguments.data / "jhmdb.jsonl")
    classes = chosen(arguments.only, sorted({row["label"] for row in rows}))
    training = side(arguments.data, rows, classes, "train", arguments.per_class)
    test = side(arguments.data, rows, classes, "test")
    counts = len(training.videos), len(test.videos)
    caption = "JHMDB, split 1, trained from its boxes"
    if sum(counts) < len(rows):
        caption += f". Only {sum(counts)} of its {len(rows)} clips, so this is no JHMDB score"
    columns = ("Classes", "Training clips", "Test clips", "Accuracy", *VIDEO_MAP_COLUMNS)
    print_header(caption, *columns, "Training, s")
    model, seconds = bench.train("split-1", training)
    report = measure(model, test)
    measures = percent(report.accuracy), *video_map_cells(report.video_map)
    print_row(len(classes), *counts, *measures, seconds_cell(seconds))


def side(
    data: Path, rows: list[Row], classes: list[str], name: str, most: int | None = None
) -> Dataset:
    videos = []
    for label in classes:
        own = [row for row in rows if row["label"] == label and row["splits"][0] == name]
        # Neighbours in the list are cut from one film, so a subset is spread out.
        count = min(most or len(own), len(own))
        videos += [_video(data, own[index * len(own) // count]) for index in range(count)]
    return Dataset(tuple(videos), dict.fromkeys(classes, ActionTraits()))


def _video(data: Path, row: Row) -> LabelledVideo:
    path = data / row["video"]
    first, second = islice(read_file(path), 2)
    period, (height, width) = second.time - first.time, first.luma().shape
    boxes = np.clip(np.divide(row["boxes"], (width, height, width, height)), 0, 1).tolist()
    keyframes = tuple(Keyframe(frame * period, tuple(box)) for frame, box in enumerate(boxes))
    return LabelledVideo(path, (Performance(row["label"], (0.0, len(boxes) * period), keyframes),))
