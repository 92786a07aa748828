"""A whole model."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from posecue.errors import ModelError, UsageError, misspelt
from posecue.model.action import Action
from posecue.model.background import Background
from posecue.model.geometry import Geometry
from posecue.model.judge import Judge, Layer
from posecue.model.templates import Templates
from posecue.names import printable_path
from posecue.redaction import hide_secrets

BUNDLED_PATH = Path(__file__).with_name("bundled.npz")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Actions, with what they share. It never changes, so detectors on any thread can share it."""

    geometry: Geometry
    actions: tuple[Action, ...]
    person: Templates
    background: Background
    judge_layers: tuple[Layer, ...] = ()  # all but the last, whose columns the actions hold
    # For actions with a likeness: a whole network that knows common actions, to tell them from.
    rivals: tuple[Layer, ...] = ()
    steadies: bool = True  # whether the camera's motion is taken out; this is not stored

    @cached_property
    def is_judged(self) -> bool:
        """Whether any action is."""
        return any(action.is_judged for action in self.actions)

    @cached_property
    def judge(self) -> Judge | None:
        """For the actions that have weights in it, in their order."""
        weights = [a.judge_weights for a in self.actions if a.judge_weights is not None]
        if not weights:
            return None
        columns = np.array(weights).T.copy()
        last = Layer(columns[None, None, :-3], columns[-3], step=1)
        return Judge((*self.judge_layers, last), columns[-2:])

    def with_judge(self, judge: Judge) -> "Model":
        *shared, last = judge.layers
        columns = np.vstack([last.matrix, last.bias, judge.trust]).T
        actions = (replace(a, judge_weights=c) for a, c in zip(self.actions, columns, strict=True))
        return replace(self, actions=tuple(actions), judge_layers=tuple(shared))

    def at_size(self, lines: int) -> "Model":
        """The model, searching frames scaled to this short side. More finds smaller people."""
        geometry = self.geometry.at_size(lines)
        return self if geometry == self.geometry else replace(self, geometry=geometry)

    def with_thresholds(self, scores: Mapping[str, float]) -> "Model":
        """The model, starting these actions at these scores."""
        self.check_names(scores)
        if not all(0.001 <= score <= 0.999 for score in scores.values()):
            raise UsageError("a threshold is a score from 0.001 to 0.999")
        actions = tuple(
            a.starting_at(scores[a.name]) if a.name in scores else a for a in self.actions
        )
        return replace(self, actions=actions) if scores else self

    def check_names(self, actions: Iterable[str]) -> None:
        for name in actions:
            if name not in self.action_names:
                raise UsageError(f"the model has no action {misspelt(name, self.action_names)}")

    @staticmethod
    def chosen(model: "Model | None", size: int | None) -> "Model":
        """What a caller's `model` and `size` arguments ask for."""
        if not isinstance(model, Model | None):
            raise TypeError("model must be a Model, such as Model.load(path) returns")
        model = model or Model.bundled()
        return model if size is None else model.at_size(size)

    @staticmethod
    def named(
        path: str | PathLike[str] | None, size: int | None = None, steadies: bool = True
    ) -> "Model":
        """What a user's settings ask for. A camera's URL is an easy thing to give by mistake."""
        if path is not None and not os.access(path, os.F_OK):
            raise ModelError(f"{hide_secrets(printable_path(path))}: no such model file")
        model = Model.chosen(None if path is None else Model.load(path), size)
        return model if steadies else replace(model, steadies=False)

    @property
    def action_names(self) -> list[str]:
        return [action.name for action in self.actions]

    def __repr__(self) -> str:
        return f"Model({self.action_names})"

    @staticmethod
    def load(path: str | PathLike[str]) -> "Model":
        """Raises ModelError when the file is missing, damaged or of an unknown version."""
        from posecue.model.storage import read_model

        return read_model(Path(path))

    @staticmethod
    @cache
    def bundled() -> "Model":
        return Model.load(BUNDLED_PATH)

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces the file in one step, so a failure leaves the old one whole."""
        from posecue.model.storage import write_model

        write_model(self, Path(path))
