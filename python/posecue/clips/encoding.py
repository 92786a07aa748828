"""Encodes descriptors as they stream, in memory that does not grow."""

from collections.abc import Iterable, Mapping

import numpy as np

from posecue.arrays import Floats
from posecue.clips.channels import CHANNELS, STREAMS, Rows
from posecue.clips.codebooks import Codebook

ByChannel = dict[str, Floats]

BATCH_ROWS = 1024  # enough for a quick matrix product, and few enough for the cache


class Encoder:
    def __init__(self, codebooks: Mapping[str, Codebook]) -> None:
        self._codebooks = codebooks
        self._waiting = {
            s: np.zeros((0, STREAMS[s].width), np.uint8) for s in streams_of(codebooks)
        }
        self._sums: ByChannel = {}

    def add(self, rows: Rows) -> None:
        """Streams that no codebook reads are ignored."""
        for stream in self._waiting.keys() & rows.keys():
            self._waiting[stream] = np.concatenate([self._waiting[stream], rows[stream]])
            while len(self._waiting[stream]) >= BATCH_ROWS:
                self._encode_batch(stream)

    def take_sums(self) -> ByChannel:
        """Of the rows since the last call."""
        for stream in self._waiting:
            self._encode_batch(stream)
        sums, self._sums = self._sums, {}
        return sums

    def _encode_batch(self, stream: str) -> None:
        batch, self._waiting[stream] = np.split(self._waiting[stream], [BATCH_ROWS])
        for name, codebook in self._codebooks.items():
            if CHANNELS[name].stream.name == stream:
                self._sums[name] = self._sums.get(name, 0) + codebook.sums(batch)


def streams_of(channels: Iterable[str]) -> list[str]:
    return sorted({CHANNELS[name].stream.name for name in channels})


def sums_of(codebooks: Mapping[str, Codebook], batches: Iterable[Rows]) -> ByChannel:
    encoder = Encoder(codebooks)
    for rows in batches:
        encoder.add(rows)
    return encoder.take_sums()


def vectors_of(codebooks: Mapping[str, Codebook], sums: ByChannel) -> ByChannel:
    return {name: codebook.vector(sums[name]) for name, codebook in codebooks.items()}
