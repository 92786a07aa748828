"""Weizmann's ten classes from bare folders, with each person left out in turn."""

from argparse import ArgumentParser, Namespace

from posecue.evaluation import Report

from .catalogue import bare_folders, rows_of_set
from .choices import add_data, add_only, chosen
from .table import percent, print_header, print_row, seconds_cell
from .workbench import Workbench, measure


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")
    add_only(parser, "people left out")


def run(arguments: Namespace, bench: Workbench) -> None:
    rows = rows_of_set(arguments.data, "weizmann")
    people = sorted({row["person"] for row in rows})
    left_out = chosen(arguments.only, people)
    caption = (
        f"Weizmann from bare folders: {len(left_out)} of {len(people)} people left out in turn"
    )
    print_header(caption, "Left out", "Right", "Accuracy", "Wrong clips", "Training, s")
    all_right = all_clips = 0
    for person in left_out:
        own = [row for row in rows if row["person"] == person]
        others = [row for row in rows if row["person"] != person]
        training = bare_folders(arguments.data, others, bench.folder / person / "train")
        test = bare_folders(arguments.data, own, bench.folder / person / "test")
        model, seconds = bench.train(f"without-{person}", training)
        wrong = _wrong_clips(measure(model, test))
        right = len(own) - len(wrong)
        print_row(person, *_score(right, len(own)), ", ".join(wrong), seconds_cell(seconds))
        all_right, all_clips = all_right + right, all_clips + len(own)
    print_row("Together", *_score(all_right, all_clips), "", "")


def _wrong_clips(report: Report) -> list[str]:
    return [
        f"{clip.truth} as {clip.predicted}" for clip in report.clips if clip.predicted != clip.truth
    ]


def _score(right: int, clips: int) -> tuple[str, str]:
    return f"{right} of {clips}", percent(right / clips)
