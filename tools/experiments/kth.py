"""The paper's KTH protocol: train on 16 people, and classify each whole video of the other nine."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from dataclasses import replace

from posecue.datasets.labels import ActionTraits, Dataset, LabelledVideo
from posecue.errors import UsageError

from .choices import add_data, add_only, chosen
from .kth_folder import CLASSES, SEQUENCES, read_kth
from .table import percent, print_header, print_row, seconds_cell
from .workbench import Workbench, measure

_STANDARD_TEST_PEOPLE = frozenset({2, 3, 5, 6, 7, 8, 9, 10, 22})
_ALL_VIDEOS = 599  # 25 people, 6 classes and 4 settings, less one that was never published.


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, f"KTH's videos and, if you have it, its {SEQUENCES}")
    add_only(parser, f"classes: {', '.join(CLASSES)}")
    parser.add_argument(
        "--test-people",
        type=_numbers,
        default=_STANDARD_TEST_PEOPLE,
        metavar="N,N",
        help=f"everyone else is trained on; the standard is {_listed(_STANDARD_TEST_PEOPLE)}",
    )


def run(arguments: Namespace, bench: Workbench) -> None:
    classes = chosen(arguments.only, CLASSES)
    videos = [video for video in read_kth(arguments.data) if _action(video) in classes]
    training, test = _split(videos, classes, arguments.test_people)
    caption = _caption(videos, arguments.test_people)
    columns = ("Test people", "Training videos", "Test videos", "Classes tested", "Accuracy")
    print_header(caption, *columns, "Training, s")
    model, seconds = bench.train("kth", training)
    print_row(
        _listed(map(_person, test.videos)),
        len(training.videos),
        len(test.videos),
        f"{len(set(map(_action, test.videos)))} of {len(CLASSES)}",
        percent(measure(model, test).accuracy),
        seconds_cell(seconds),
    )


def _split(
    videos: list[LabelledVideo], classes: list[str], test_people: frozenset[int]
) -> tuple[Dataset, Dataset]:
    training = tuple(video for video in videos if _person(video) not in test_people)
    test = tuple(video for video in videos if _person(video) in test_people)
    advice = f"choose --test-people from {_listed(map(_person, videos))}"
    if not videos:
        raise UsageError(f"there is no video of {', '.join(classes)}")
    if not test:
        raise UsageError(f"no video shows a test person ({_listed(test_people)}); {advice}")
    if not training:
        raise UsageError(f"every video shows a test person, so none is left to train on; {advice}")
    if untrained := sorted(set(classes) - set(map(_action, training))):
        raise UsageError(
            f"no training video shows {', '.join(untrained)}; "
            "choose other --test-people, or other classes with --only"
        )
    dataset = Dataset(training, dict.fromkeys(classes, ActionTraits(repeats=True, mirror=True)))
    return dataset, replace(dataset, videos=test)


def _caption(videos: list[LabelledVideo], test_people: frozenset[int]) -> str:
    departures = []
    if test_people != _STANDARD_TEST_PEOPLE:
        departures.append("its test people are not the standard ones")
    if len(videos) < _ALL_VIDEOS:
        departures.append(f"it has {len(videos)} of the {_ALL_VIDEOS} videos")
    verdict = "KTH, standard split."
    if departures:
        verdict = f"This run is no KTH score: {', and '.join(departures)}."
    timed = sum(video.performances[0].span is not None for video in videos)
    return f"{verdict} No boxes or joints are given; {SEQUENCES} gives spans for {timed} videos."


def _action(video: LabelledVideo) -> str:
    return video.performances[0].action


def _person(video: LabelledVideo) -> int:
    return int(video.person)


def _listed(people: Iterable[int]) -> str:
    return ",".join(map(str, sorted(set(people))))


def _numbers(text: str) -> frozenset[int]:
    try:
        return frozenset(map(int, text.split(",")))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of numbers like 2,3,22") from None
