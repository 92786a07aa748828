"""Object parts and scene maps, on rendered actions that differ only in the object or the place."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, replace

from posecue.defaults import NO_ACTION

from .choices import add_only, chosen
from .paired_scenes import PAIRINGS
from .table import percent, print_header, print_row, seconds_cell
from .workbench import Workbench, measure


@dataclass(frozen=True)
class Variant:
    pairing: str
    title: str
    objects: bool = False
    one_camera: bool = False


_VARIANTS = {
    "no-objects": Variant("object", "Body alone"),
    "objects": Variant("object", "With object parts", objects=True),
    "no-maps": Variant("place", "Body alone"),
    "maps": Variant("place", "With scene maps", one_camera=True),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_only(parser, f"rows: {', '.join(_VARIANTS)}")


def run(arguments: Namespace, bench: Workbench) -> None:
    names = chosen(arguments.only, _VARIANTS)
    caption = "Rendered scenes, not real footage. Two actions share one movement; chance is 50%"
    columns = (
        "They differ in",
        "Model",
        "Training clips",
        "Test clips",
        "Accuracy",
        "Clips with no event",
    )
    print_header(caption, *columns, "Training, s")
    for name in names:
        variant = _VARIANTS[name]
        pairing, folder = PAIRINGS[variant.pairing], bench.folder / variant.pairing
        training, test = (
            replace(pairing.dataset(folder, side), one_camera=variant.one_camera)
            for side in ("train", "test")
        )
        model, seconds = bench.train(name, training, objects=variant.objects)
        report = measure(model, test)
        print_row(
            variant.pairing,
            variant.title,
            len(training.videos),
            len(test.videos),
            percent(report.accuracy),
            sum(clip.predicted == NO_ACTION for clip in report.clips),
            seconds_cell(seconds),
        )
