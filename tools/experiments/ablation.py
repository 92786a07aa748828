"""What each piece of the method gives, on real clips of people left out of training."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, field
from typing import Any

from posecue.model import Geometry

from .choices import add_data, add_only, chosen
from .jointed_clips import training_and_test, with_keyframes
from .table import (
    VIDEO_MAP_COLUMNS,
    percent,
    print_header,
    print_row,
    seconds_cell,
    video_map_cells,
)
from .tilting import tilted
from .workbench import Workbench, measure


@dataclass(frozen=True)
class Variant:
    """One change from the default training."""

    title: str
    options: dict[str, Any] = field(default_factory=dict)
    keyframes: int | None = None  # In a clip; None keeps them all.
    is_tilted: bool = False


_ROTATED = {"geometry": Geometry(rotations=(0.0, -20.0, 20.0))}
_VARIANTS = {
    "full": Variant("Full: both cues, annotated parts, 3 poses"),
    "shape": Variant("Shape only", {"cues": "shape"}),
    "motion": Variant("Motion only", {"cues": "motion"}),
    "root": Variant("Root only", {"parts": "none"}),
    "latent": Variant("Latent parts", {"parts": "latent"}),
    **{f"poses-{n}": Variant(f"{n} poses", {"poses": n}) for n in (2, 4, 5)},
    "rotated": Variant("Parts rotated", _ROTATED),
    "counted": Variant("Links counted, not learned", {"learn_links": False}),
    "few": Variant("2 keyframes a clip, alone", {"semi_supervised": False}, keyframes=2),
    "few-semi": Variant("2 keyframes a clip, semi-supervised", keyframes=2),
    "tilted-2": Variant("Tilted clips, 2 poses", {"poses": 2}, is_tilted=True),
    "tilted-5": Variant("Tilted clips, 5 poses", {"poses": 5}, is_tilted=True),
    "tilted-rotated": Variant(
        "Tilted clips, 2 poses, parts rotated", {"poses": 2, **_ROTATED}, is_tilted=True
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")
    add_only(parser, f"rows: {', '.join(_VARIANTS)}")


def run(arguments: Namespace, bench: Workbench) -> None:
    names = chosen(arguments.only, _VARIANTS)
    training, test = training_and_test(arguments.data)
    caption = (
        f"{len(training.actions)} classes of UTD-MHAD and Weizmann with model-labelled joints: "
        f"{len(training.videos)} training clips, and {len(test.videos)} test clips of other people"
    )
    columns = ("Accuracy, linked", "Accuracy, snippets alone", *VIDEO_MAP_COLUMNS, "PCP")
    print_header(caption, "Variant", *columns, "Training, s")
    for name in names:
        variant = _VARIANTS[name]
        dataset = with_keyframes(training, variant.keyframes) if variant.keyframes else training
        unseen = test
        if variant.is_tilted:
            dataset, unseen = (tilted(own, bench.folder / "tilted") for own in (dataset, test))
        model, seconds = bench.train(name, dataset, **variant.options)
        report = measure(model, unseen)
        print_row(
            variant.title,
            percent(report.accuracy),
            percent(report.snippet_accuracy),
            *video_map_cells(report.video_map),
            percent(report.pcp),
            seconds_cell(seconds),
        )
