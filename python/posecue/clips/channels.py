"""Descriptors travel as streams of byte rows: a place, then the descriptors themselves.

A channel is some of a stream's columns, and has a codebook of its own.
"""

from dataclasses import dataclass

import numpy as np

from posecue import _core
from posecue.arrays import Bytes, Integers
from posecue.clips.settings import FOREGROUND

# Which points the context is taken from. The paper's choice is the first.
POINTS = ("background", "foreground", "all")

_BINS = np.arange(8)
_TURNED = (4 - _BINS) % 8
# A mirror also reverses the flow's x, whose gradient is thereby flipped upside down instead.
_UPSIDE_DOWN = -_BINS % 8


@dataclass(frozen=True, eq=False)
class Stream:
    name: str
    places: int  # leading columns, of which the first two are x and y in the frame
    # In the mirror image, each column is another one, or 255 less that.
    mirror_order: Integers
    mirror_flips: Bytes

    @property
    def width(self) -> int:
        return len(self.mirror_order)

    def mirrored(self, rows: Bytes) -> Bytes:
        return rows.take(self.mirror_order, axis=1) ^ self.mirror_flips


@dataclass(frozen=True, eq=False)
class Channel:
    stream: Stream
    first: int
    width: int


def _stream(name: str, places: int, flips: list[int], *histograms: Integers) -> Stream:
    """`flips` says for the columns before the histograms whether a mirror reverses them."""
    order = np.arange(len(flips))
    for histogram in histograms:
        order = np.concatenate([order, len(order) + histogram])
    return Stream(
        name, places, order, 255 * np.pad(flips, (0, len(order) - len(flips))).astype("B")
    )


def _mirror_order(shape: tuple[int, ...], bins: Integers) -> Integers:
    return np.arange(np.prod(shape)).reshape(shape)[..., ::-1, bins].ravel()


def _channels() -> dict[str, Channel]:
    tube = [_mirror_order(_core.TUBE_SHAPE, b) for b in (_TURNED, _TURNED, _UPSIDE_DOWN, _TURNED)]
    # The place is x and y, the same within the foreground, the scale and the displacement.
    tubes = _stream("tubes", 6, [1, 0, 1, 0, 0, 0] + [1, 0] * _core.SHAPE_STEPS, *tube)
    channels, first = {}, tubes.places
    for name, width in zip(FOREGROUND, [2 * _core.SHAPE_STEPS, *map(len, tube)], strict=True):
        channels[name] = Channel(tubes, first, width)
        first += width
    sift = _mirror_order(_core.SIFT_SHAPE, _TURNED)
    for points in POINTS:
        name = context_name("sift", points)
        channels[name] = Channel(_stream(name, 3, [1, 0, 0], sift), 3, len(sift))
        name = context_name("camera", points)
        channels[name] = Channel(_stream(name, 0, [1, 0, 0, 0, 1, 1, 0, 1, 1]), 0, 9)
    return channels


def context_name(kind: str, points: str) -> str:
    return kind if points == POINTS[0] else f"{kind}_{points}"


CHANNELS = _channels()
STREAMS = {channel.stream.name: channel.stream for channel in CHANNELS.values()}

Rows = dict[str, Bytes]
"""By the name of the stream."""
