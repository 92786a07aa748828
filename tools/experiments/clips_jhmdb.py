"""The clip classifier on JHMDB's three splits, with the settings of `posecue clips train`."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from posecue import clips
from posecue.clips.examples import Example
from posecue.datasets import ActionTraits, Dataset, LabelledVideo, Performance
from posecue.errors import VideoError

from .catalogue import read_rows
from .choices import add_data
from .table import percent, print_header, print_row, seconds_cell
from .workbench import Workbench

SPLITS = (1, 2, 3)


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "jhmdb.jsonl")


def run(arguments: Namespace, bench: Workbench) -> None:
    columns = ("Split", "Training clips", "Test clips", "Accuracy", "Mean of the classes")
    print_header("The clip classifier on JHMDB", *columns, "Training, s")
    bench.folder.mkdir(parents=True, exist_ok=True)
    figures = []
    for split in SPLITS:
        training, test = (_dataset(side(arguments.data, split, name)) for name in ("train", "test"))
        start = time.perf_counter()
        path = bench.folder / f"split-{split}.npz"
        clips.train(training, clips.Options(seed=bench.seed), bench.cache).save(path)
        seconds = time.perf_counter() - start
        report = clips.evaluate(clips.ClipModel.load(path), test)
        if report.failures:
            raise VideoError("; ".join(report.failures))
        figures.append((report.accuracy, report.mean_accuracy))
        counts = len(training.videos), len(test.videos)
        print_row(split, *counts, *map(percent, figures[-1]), seconds_cell(seconds))
    print_row("Mean", "", "", *map(percent, np.mean(figures, axis=0)), "")


def side(data: Path, split: int, name: str) -> list[Example]:
    """Only the clips' labels are read, not their boxes."""
    return [
        Example(LabelledVideo(data / row["video"]), row["label"])
        for row in read_rows(data / "jhmdb.jsonl")
        if row["splits"][split - 1] == name
    ]


def _dataset(examples: list[Example]) -> Dataset:
    videos = tuple(LabelledVideo(own.video.path, (Performance(own.label),)) for own in examples)
    return Dataset(videos, {own.label: ActionTraits() for own in examples})
