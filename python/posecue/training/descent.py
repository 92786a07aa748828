"""Fits a judge to labelled histories, by back-propagation and Adam."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from posecue._core import HISTORY_CHANNELS, HISTORY_MEASURES
from posecue.arrays import Bytes, Flags, Floats, Integers
from posecue.execution import Threads
from posecue.model.judge import (
    INPUT_SCALE,
    STRETCH_CHANNELS,
    Judge,
    Layer,
    mirrored_histories,
    outputs,
)

# A batch is cut into this many shares however many cores there are, so results do not vary.
_SHARES, _SHARE_SAMPLES = 2, 96
BATCH = _SHARES * _SHARE_SAMPLES
_DECAY = 0.2
# For each layer, the share of its output that is dropped at random.
_DROPOUT = (0, 0, 0.3, 0, 0)
_HIDDEN_CELLS = 0.1
_STILLED_EVERY, _STILLED_STRETCHES = 16, 2
_MOMENTA = 0.9, 0.99
_WARM_UP = 0.03
_FIRST_TRUST = 0.8, -0.4
_RARE = -3.0  # the log-odds with which every action begins
# Labels are trusted this far, which keeps log-odds within about five of zero.
_DOUBT = 0.005

_SPEEDS, _CHANGES = STRETCH_CHANNELS[:, :4].ravel(), STRETCH_CHANNELS[:, 4]


@dataclass(frozen=True)
class Samples:
    histories: Bytes
    support: Floats
    labels: Floats  # [sample, action]: 1, 0, or NaN where it is not known
    weights: Floats  # how often each is drawn, in proportion


@dataclass(frozen=True)
class Traits:
    """For each action."""

    mirrors: Flags  # whether its mirror image is the same action
    repeats: Flags


def new_judge(actions: int, rng: np.random.Generator) -> Judge:
    layers = []
    for axes, step in Judge.layout(actions):
        weights = rng.normal(0, np.sqrt(2 / np.prod(axes[:3])), axes).astype(np.float32)
        layers.append(Layer(weights, np.zeros(axes[3], np.float32), step))
    layers[-1].weights[:] *= 0.1
    layers[-1].bias[:] = _RARE
    return Judge(tuple(layers), np.tile(np.array(_FIRST_TRUST, np.float32)[:, None], actions))


def descend(
    start: Judge,
    samples: Samples,
    traits: Traits,
    *,
    steps: int,
    rate: float,
    seed: int,
    progress: Callable[[float], None],
) -> Judge:
    judge = deepcopy(start)
    values = [array for layer in judge.layers for array in (layer.weights, layer.bias)]
    values.append(judge.trust)
    means, squares = ([np.zeros_like(array) for array in values] for _ in range(2))
    bounds = np.cumsum(samples.weights, dtype=float)

    def share(step: int, index: int) -> list[Floats]:
        rng = np.random.default_rng([seed, step, index])
        rows = bounds.searchsorted(rng.uniform(0, bounds[-1], _SHARE_SAMPLES))
        return gradients(judge, *_varied(samples, rows, traits, rng), rng)

    with Threads() as workers:
        for step in range(steps):
            if step % 100 == 0:
                progress(step / steps)
            shares = list(workers.each(partial(share, step), range(_SHARES)))
            pace = rate * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
            settled = np.sqrt(1 - _MOMENTA[1] ** (step + 1)) / (1 - _MOMENTA[0] ** (step + 1))
            for value, mean, square, *own in zip(values, means, squares, *shares, strict=True):
                gradient = sum(own)
                mean += (1 - _MOMENTA[0]) * (gradient - mean)
                square += (1 - _MOMENTA[1]) * (gradient * gradient - square)
                value *= 1 - pace * _DECAY * (value.ndim > 2)
                value -= float(pace * settled) * mean / (np.sqrt(square) + 1e-6)
    return judge


def gradients(
    judge: Judge,
    cells: Floats,
    support: Floats,
    labels: Floats,
    dropout: np.random.Generator | None = None,
) -> list[Floats]:
    """Of the known labels' cross-entropy: for each layer's weights and bias, then the trust."""
    inputs, gains = [cells], [1 / (1 - share) if dropout else 1 for share in _DROPOUT]
    for output, share in zip(outputs(judge.layers, cells), _DROPOUT, strict=True):
        if dropout and share:
            output *= _kept(dropout, share, output.shape)
        inputs.append(output)
    verdicts = inputs[-1][:, 0, 0] + judge.backing(support)
    error = np.nan_to_num(expit(verdicts) - np.clip(labels, _DOUBT, 1 - _DOUBT))
    found = [np.array([(error * support).sum(axis=0), support.max(axis=1) @ error])]
    for index, layer in reversed(list(enumerate(judge.layers))):
        rows = error.reshape(-1, len(layer.bias))
        seen = _windows(layer, inputs[index]).reshape(len(rows), -1)
        found += [rows.sum(axis=0), (seen.T @ rows).reshape(layer.weights.shape)]
        if index:
            error = np.zeros_like(inputs[index])
            windows = _windows(layer, error)
            spread = (rows @ layer.matrix.T).reshape(windows.shape)
            for y, x in np.ndindex(windows.shape[1:3]):
                windows[:, y, x] += spread[:, y, x]
            error *= inputs[index] > 0
            error *= gains[index - 1]
    return found[::-1]


def _windows(layer: Layer, cells: Floats) -> Floats:
    """A view of [sample, y, x, input] as [sample, y, x, window row, window column, input]."""
    windows = sliding_window_view(cells, layer.weights.shape[:2], axis=(1, 2), writeable=True)
    return np.moveaxis(windows[:, :: layer.step, :: layer.step], 3, 5)


def _kept(rng: np.random.Generator, share: float, axes: tuple[int, ...]) -> Floats:
    return (rng.random(axes, np.float32) >= share) * np.float32(1 / (1 - share))


def _varied(
    samples: Samples, rows: Integers, traits: Traits, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """Half are mirrored. Cameras and clothes differ in how much of a movement they show."""
    histories, labels, half = samples.histories[rows], samples.labels[rows], len(rows) // 2
    histories[:half] = mirrored_histories(histories[:half])
    # The mirror image of anything may be an action that has a side.
    labels[:half, ~traits.mirrors] = np.nan
    # Clips seldom show an action stop, so in a few the newest stretches are stilled.
    stilled = np.s_[::_STILLED_EVERY]
    histories[stilled, ..., : _STILLED_STRETCHES * HISTORY_MEASURES] = 0
    labels[stilled] = np.where(traits.repeats, 0, np.nan)
    gains = np.full((len(rows), 1, 1, HISTORY_CHANNELS), INPUT_SCALE)
    for channels, spread in ((_SPEEDS, 0.1), (_CHANGES, 0.2)):
        gains[..., channels] *= np.exp(rng.normal(0, spread, (len(rows), 1, 1, 1)))
    cells = histories.astype(np.float32)
    cells *= gains
    cells *= _kept(rng, _HIDDEN_CELLS, (*cells.shape[:3], 1))
    return cells, samples.support[rows], labels
