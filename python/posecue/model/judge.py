"""The second stage: a small network that names what a person does, from the motion around them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from posecue._core import HISTORY_CHANNELS
from posecue.arrays import Bytes, Floats

# Each layer's window side, step and outputs. They shrink the history's grid to one cell.
_HIDDEN = ((1, 1, 32), (4, 2, 48), (3, 1, 64), (3, 1, 96))
ACTION_WEIGHTS = _HIDDEN[-1][-1] + 3  # the last layer's column, its bias and the trust
INPUT_SCALE = np.float32(1 / 64)


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [window row, window column, input, output]
    bias: Floats
    step: int

    def windows(self, cells: Floats) -> Floats:
        """From [sample, y, x, input] to [sample, y, x, window row, window column, input]."""
        side, (samples, rows, _, inputs) = len(self.weights), cells.shape
        count, (sample, down, across, channel) = (rows - side) // self.step + 1, cells.strides
        return as_strided(
            cells,
            (samples, count, count, side, side, inputs),
            (sample, down * self.step, across * self.step, down, across, channel),
        )

    @property
    def matrix(self) -> Floats:
        return self.weights.reshape(-1, len(self.bias))


@dataclass(frozen=True, eq=False)
class Judge:
    """Convolutions with ReLU between them. The last gives each action's log-odds, to which the
    templates add their support: a measure of each action's best path through the person."""

    layers: tuple[Layer, ...]
    trust: Floats  # [2, action]: the weights of an action's own support and of the best of all

    @staticmethod
    def layout(actions: int) -> list[tuple[tuple[int, ...], int]]:
        """Each layer's weights' axes, and its step."""
        layers = (*_HIDDEN, (1, 1, actions))
        inputs = (HISTORY_CHANNELS, *(outputs for _, _, outputs in _HIDDEN))
        return [
            ((side, side, own, outputs), step)
            for own, (side, step, outputs) in zip(inputs, layers, strict=True)
        ]

    def verdicts(self, histories: Bytes, support: Floats) -> Floats:
        """[person, action], as `support` is."""
        *_, (_, last) = self.stages(histories * INPUT_SCALE)
        return last[:, 0, 0] + self.backing(support)

    def backing(self, support: Floats) -> Floats:
        return self.trust[0] * support + self.trust[1] * support.max(axis=1, keepdims=True)

    def stages(self, cells: Floats) -> Iterator[tuple[Floats, Floats]]:
        """Each layer's windows, one a row, and its output. The caller may change that in place."""
        for layer in self.layers:
            windows = layer.windows(cells)
            rows = windows.reshape(-1, len(layer.matrix))
            cells = (rows @ layer.matrix).reshape(*windows.shape[:3], -1)
            cells += layer.bias
            if layer is not self.layers[-1]:
                np.maximum(cells, 0, out=cells)
            yield rows, cells
