"""Mirroring and turning of cells, as [..., y, x, channel]. They may hold features or weights."""

from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from posecue._core import MOTION_CHANNELS, PART_CELLS, SHAPE_CHANNELS
from posecue.arrays import Floats, Integers

Cells = TypeVar("Cells", bound=NDArray[Any])

# Runs of channels that go round a circle: the first, their number, and degrees between them.
_CIRCLES = {
    SHAPE_CHANNELS: ((0, 18, 20), (18, 9, 20)),
    MOTION_CHANNELS: ((0, 8, 45), (8, 4, 90)),
}
_TEXTURES = slice(27, 31)


def mirror(cells: Cells) -> Cells:
    """The cells of the picture flipped from left to right."""
    return cells[..., ::-1, _mirrored_channels(cells.shape[-1])]  # type: ignore[return-value]


@cache
def _mirrored_channels(channels: int) -> Integers:
    order = np.arange(channels)
    for first, count, degrees in _CIRCLES[channels]:
        order[first : first + count] = first + (180 // degrees - np.arange(count)) % count
    if channels == SHAPE_CHANNELS:
        order[_TEXTURES] = order[_TEXTURES][[1, 0, 3, 2]]
    return order


def turn_filter(weights: Floats, degrees: float) -> Floats:
    """A part's filter for a limb turned clockwise."""
    places, channels = _turning(degrees, weights.shape[-1])
    return _apply(places, channels, weights)


def unturn_features(features: NDArray[Any], degrees: float) -> Floats:
    """Features on which the upright filter scores what the turned one does on those given."""
    places, channels = _turning(degrees, features.shape[-1])
    return _apply(places.T, channels.T, features)


def _apply(places: Floats, channels: Floats, cells: NDArray[Any]) -> Floats:
    flat = cells.reshape(-1, len(places), len(channels)).astype(np.float32)
    return (places @ flat @ channels.T).reshape(cells.shape)


@cache
def _turning(degrees: float, channel_count: int) -> tuple[Floats, Floats]:
    """Two interpolating matrices, [to, from]: one over cells and one over channels."""
    middle = (PART_CELLS - 1) / 2
    y, x = np.divmod(np.arange(PART_CELLS**2), PART_CELLS)
    origin = (x - middle + 1j * (y - middle)) * np.exp(-1j * np.radians(degrees))
    across, down = (
        _tent(np.clip(source + middle, 0, PART_CELLS - 1)[:, None] - cell)
        for source, cell in ((origin.real, x), (origin.imag, y))
    )
    channels = np.eye(channel_count)
    for first, count, step in _CIRCLES[channel_count]:
        apart = np.arange(count)[:, None] - np.arange(count) - degrees / step
        run = slice(first, first + count)
        channels[run, run] = _tent((apart + count / 2) % count - count / 2)
    return (across * down).astype(np.float32), channels.astype(np.float32)


def _tent(distance: Floats) -> Floats:
    return np.maximum(0, 1 - np.abs(distance))
