"""A whole model."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from posecue.model.action import Action
from posecue.model.background import Background
from posecue.model.geometry import Geometry
from posecue.model.judge import Judge, Layer
from posecue.model.templates import Templates

BUNDLED_PATH = Path(__file__).with_name("bundled.npz")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Actions, with what they share. It never changes, so detectors on any thread can share it."""

    geometry: Geometry
    actions: tuple[Action, ...]
    person: Templates
    background: Background
    judge_layers: tuple[Layer, ...] = ()  # all but the last, whose columns the actions hold

    def __post_init__(self) -> None:
        if self.judge_layers and any(action.judge_weights is None for action in self.actions):
            raise ValueError("in a model with a judge, every action needs weights for it")

    @cached_property
    def judge(self) -> Judge | None:
        if not self.judge_layers:
            return None
        columns = np.array([action.judge_weights for action in self.actions]).T.copy()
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

    @staticmethod
    def chosen(model: "Model | None", size: int | None) -> "Model":
        """What a caller's `model` and `size` arguments ask for."""
        if not isinstance(model, Model | None):
            raise TypeError("model must be a Model, such as Model.load(path) returns")
        model = model or Model.bundled()
        return model if size is None else model.at_size(size)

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
