"""Three actions from one person's three or four bare clips each."""

from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from pathlib import Path

from posecue.datasets import Dataset, LabelledVideo
from posecue.defaults import NO_ACTION
from posecue.model import Model

from .catalogue import Row, bare_folders, rows_of_set
from .choices import add_data, add_only, chosen
from .table import print_header, print_row, seconds_cell
from .workbench import Workbench, measure

_TAUGHT = {
    "office": ("arms_forward", "arms_sideways", "wave"),
    "utd": ("swipe_left", "swipe_right", "throw"),
}
_MEASURES = ("Own clip left out", "Other people", "Silent, same set", "Silent, other set")


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")
    add_only(parser, "people who teach")


def run(arguments: Namespace, bench: Workbench) -> None:
    data = arguments.data
    rows = [row for name in _TAUGHT for row in rows_of_set(data, name)]
    print_header("Taught by one person", "Person", *_MEASURES, "Training, s")
    total = defaultdict[str, list[bool]](list)
    for person in chosen(arguments.only, sorted({row["person"] for row in rows})):
        home = next(row["set"] for row in rows if row["person"] == person)
        taught = [row for row in rows if row["set"] == home and row["label"] in _TAUGHT[home]]
        own = [row for row in taught if row["person"] == person]
        others = [row for row in rows if row["label"] not in _TAUGHT[home]]
        model, seconds = bench.train(person, bare_folders(data, own, bench.folder / person))
        outcomes = (
            _left_out(data, own, bench),
            _right(model, data, [row for row in taught if row not in own]),
            _right(model, data, [row for row in others if row["set"] == home]),
            _right(model, data, [row for row in others if row["set"] != home]),
        )
        print_row(person, *map(_share, outcomes), seconds_cell(seconds))
        for column, outcome in zip(_MEASURES, outcomes, strict=True):
            total[column] += outcome
    print_row("Together", *map(_share, total.values()), "")


def _left_out(data: Path, own: list[Row], bench: Workbench) -> list[bool]:
    """Each training leaves out one clip of every action."""
    seen, folds = Counter[str](), defaultdict[int, list[Row]](list)
    for row in own:
        seen[row["label"]] += 1
        folds[seen[row["label"]]].append(row)
    outcomes = []
    for fold in folds.values():
        rest = bare_folders(data, [row for row in own if row not in fold], bench.folder / "fold")
        outcomes += _right(bench.train("fold", rest)[0], data, fold)
    return outcomes


def _right(model: Model, data: Path, rows: list[Row]) -> list[bool]:
    videos = tuple(LabelledVideo(data / row["video"]) for row in rows)
    found = [clip.predicted for clip in measure(model, Dataset(videos, {})).clips]
    wanted = (row["label"] if row["label"] in model.action_names else NO_ACTION for row in rows)
    return [one == other for one, other in zip(found, wanted, strict=True)]


def _share(outcomes: list[bool]) -> str:
    right, count = sum(outcomes), len(outcomes)
    return f"{right} of {count} ({right / count:.0%})" if count else "n/a"
