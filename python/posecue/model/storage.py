"""A model as a file. docs/training.md describes the format."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from posecue.arrays import Floats
from posecue.errors import ModelError
from posecue.model.action import SCENE_MAP_SIZE, Action, Linking
from posecue.model.archive import (
    DETECTOR_KIND,
    LARGEST_VALUE,
    Archive,
    Name,
    arrays_of,
    open_archive,
    write_archive,
)
from posecue.model.background import Background
from posecue.model.geometry import Geometry
from posecue.model.judge import ACTION_WEIGHTS, Judge, Layer
from posecue.model.likeness import Likeness
from posecue.model.model import Model
from posecue.model.templates import Templates

FORMAT_VERSION = 2
MOST_SHAPES = 1024

# Filters end up as int8, so half precision loses nothing that matters.
_HALF_PRECISION = {"root_shape", "root_motion", "part_shape", "part_motion", "covariance"}

_Number = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
_Traces = Annotated[int, Meta(ge=0, le=1024)]
_Positive = Annotated[float, Meta(gt=0, le=LARGEST_VALUE)]


class _Counts(msgspec.Struct):
    shapes: Annotated[int, Meta(ge=1, le=MOST_SHAPES)]
    motions: Annotated[int, Meta(ge=1, le=4)]
    parts: Annotated[int, Meta(ge=0, le=12)]

    @classmethod
    def of(cls, templates: Templates) -> "_Counts":
        return cls(templates.shapes, templates.motions, templates.parts)


class _ActionHeader(msgspec.Struct, omit_defaults=True):
    name: Name
    part_names: tuple[Name, ...]
    counts: _Counts
    rescaling: _Number
    least_moving: Annotated[float, Meta(ge=0, le=1)]
    least_person: _Number
    threshold: _Number
    slope: _Positive
    intercept: _Number
    repeats: bool
    has_scene_map: bool
    needs_history: bool = False
    is_unknown_to_judge: bool = False
    examples: _Traces = 0  # of its likeness, if it has one
    counterexamples: _Traces = 0


class _Header(msgspec.Struct, omit_defaults=True):
    kind: str
    version: int
    geometry: Geometry
    person: _Counts
    actions: Annotated[list[_ActionHeader], Meta(min_length=1)]
    has_judge: bool = False  # not in version 1
    rivals: Annotated[int, Meta(ge=0, le=MOST_SHAPES)] = 0

    def is_in_judge(self, action: _ActionHeader) -> bool:
        return self.has_judge and not action.is_unknown_to_judge


_SCALARS = (
    "name",
    "part_names",
    "least_moving",
    "least_person",
    "threshold",
    "slope",
    "intercept",
    "repeats",
    "needs_history",
)


def read_model(path: Path) -> Model:
    with open_archive(path) as archive:
        header = _read_header(archive)
        geometry = header.geometry
        return Model(
            geometry,
            tuple(
                _read_action(archive, f"actions/{index}", header, action)
                for index, action in enumerate(header.actions)
            ),
            _read_templates(archive, "person", geometry, header.person),
            Background(**archive.arrays("background", Background.layout(geometry))),
            _read_layers(archive, "judge", Judge.layout(1)[:-1] if header.has_judge else []),
            _read_layers(archive, "rivals", Judge.layout(header.rivals) if header.rivals else []),
        )


def _read_header(archive: Archive) -> _Header:
    header = archive.typed_header(_Header, DETECTOR_KIND, FORMAT_VERSION)
    if header.geometry.neck_row >= header.geometry.root_height:
        raise ModelError("the neck lies outside the root")
    if sum(action.counts.shapes for action in header.actions) > MOST_SHAPES:
        raise ModelError(f"it has more than {MOST_SHAPES} shapes")
    if any(len(action.part_names) != action.counts.parts for action in header.actions):
        raise ModelError("an action's parts and their names differ in number")
    for action in header.actions:
        if action.threshold <= 0 and not (header.is_in_judge(action) or action.examples):
            raise ModelError("a threshold on path scores must be above 0")
        if action.examples and not header.rivals:
            raise ModelError("an action's examples have no rivals")
    return header


def _read_templates(archive: Archive, prefix: str, geometry: Geometry, n: _Counts) -> Templates:
    layout = Templates.layout(geometry, n.shapes, n.motions, n.parts)
    templates = Templates(**archive.arrays(prefix, layout))
    if not ((templates.parents >= -1) & (templates.parents <= np.arange(n.parts) - 1)).all():
        raise ModelError("a part hangs on one that does not come before it")
    if (templates.boxes[:, 2:] < templates.boxes[:, :2]).any():
        raise ModelError(f"{prefix}/boxes holds a box that is inside out")
    return templates


def _read_action(archive: Archive, prefix: str, header: _Header, row: _ActionHeader) -> Action:
    templates = _read_templates(archive, prefix, header.geometry, row.counts)
    arrays = archive.arrays(prefix, Linking.layout(templates.count, templates.parts))
    maps = {"scene_map": (templates.parts, *SCENE_MAP_SIZE)} if row.has_scene_map else {}
    weights = {"judge_weights": (ACTION_WEIGHTS,)} if header.is_in_judge(row) else {}
    traces = Likeness.layout(row.examples, row.counterexamples, header.rivals)
    return Action(
        likeness=Likeness(**archive.arrays(prefix, traces)) if row.examples else None,
        scene_map=archive.arrays(prefix, maps).get("scene_map"),
        judge_weights=archive.arrays(prefix, weights).get("judge_weights"),
        templates=templates,
        linking=Linking(**arrays, rescaling=row.rescaling),
        **{name: getattr(row, name) for name in _SCALARS},
    )


def _read_layers(
    archive: Archive, prefix: str, layout: list[tuple[tuple[int, ...], int]]
) -> tuple[Layer, ...]:
    return tuple(
        Layer(
            **archive.arrays(f"{prefix}/{index}", {"weights": axes, "bias": axes[-1:]}), step=step
        )
        for index, (axes, step) in enumerate(layout)
    )


def write_model(model: Model, path: Path) -> None:
    rows = [
        _ActionHeader(
            counts=_Counts.of(action.templates),
            rescaling=action.linking.rescaling,
            has_scene_map=action.scene_map is not None,
            is_unknown_to_judge=bool(model.judge) and action.judge_weights is None,
            examples=len(action.likeness.examples) if action.likeness else 0,
            counterexamples=len(action.likeness.counterexamples) if action.likeness else 0,
            **{name: getattr(action, name) for name in _SCALARS},
        )
        for action in model.actions
    ]
    header = _Header(
        DETECTOR_KIND,
        FORMAT_VERSION,
        model.geometry,
        _Counts.of(model.person),
        rows,
        bool(model.judge),
        len(model.rivals[-1].bias) if model.rivals else 0,
    )
    arrays = arrays_of("person", model.person) | arrays_of("background", model.background)
    for index, action in enumerate(model.actions):
        for holder in filter(None, (action, action.templates, action.linking, action.likeness)):
            arrays |= arrays_of(f"actions/{index}", holder)
    for prefix, layers in (
        ("judge", model.judge_layers if model.judge else ()),
        ("rivals", model.rivals),
    ):
        for index, layer in enumerate(layers):
            arrays |= arrays_of(f"{prefix}/{index}", layer)
    write_archive(path, header, {name: _stored(name, own) for name, own in arrays.items()})


def _stored(name: str, array: Floats) -> Floats:
    return array.astype(np.float16 if name.rpartition("/")[2] in _HALF_PRECISION else np.float32)
