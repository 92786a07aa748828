"""The second stage: a small network that names what a person does, from the motion around them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from posecue._core import HISTORY_CHANNELS, HISTORY_MEASURES, convolve
from posecue.arrays import Bytes, Floats

# Each layer's window side, step and outputs. They shrink the history's grid to one cell.
_HIDDEN = ((1, 1, 32), (4, 2, 48), (3, 1, 64), (3, 1, 96))
ACTION_WEIGHTS = _HIDDEN[-1][-1] + 3  # the last layer's column, its bias and the trust
INPUT_SCALE = np.float32(1 / 64)
# A history's channels, as [stretch of time, measure].
STRETCH_CHANNELS = np.arange(HISTORY_CHANNELS // HISTORY_MEASURES * HISTORY_MEASURES).reshape(
    -1, HISTORY_MEASURES
)
_MIRRORED = np.arange(HISTORY_CHANNELS)
_MIRRORED[STRETCH_CHANNELS[:, [0, 2]]] = STRETCH_CHANNELS[:, [2, 0]]


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [window row, window column, input, output]
    bias: Floats
    step: int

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
        return log_odds(self.layers, histories) + self.backing(support)

    def backing(self, support: Floats) -> Floats:
        return self.trust[0] * support + self.trust[1] * support.max(axis=1, keepdims=True)


def outputs(layers: Sequence[Layer], cells: Floats) -> Iterator[Floats]:
    """Each layer's. The caller may change one in place before the next is made from it."""
    for layer in layers:
        is_hidden = layer is not layers[-1]
        yield (cells := convolve(cells, layer.weights, layer.bias, layer.step, is_hidden))


def log_odds(layers: Sequence[Layer], histories: Bytes) -> Floats:
    """[person, action], from motion alone."""
    *_, last = outputs(layers, histories * INPUT_SCALE)
    return last[:, 0, 0]


def mirrored_histories(histories: Bytes) -> Bytes:
    return histories[:, :, ::-1].take(_MIRRORED, axis=3)
