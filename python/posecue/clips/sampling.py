"""Draws the descriptors that a codebook is learnt from."""

from collections.abc import Iterator, Sequence

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.clips.channels import Stream
from posecue.clips.settings import Options
from posecue.clips.stored import StoredClip

_CLUSTER_SIDE = 32  # in 256ths of the frame
_CLUSTERED_ROWS = 16_384  # a few seconds' worth


def draw_samples(clips: Sequence[StoredClip], stream: Stream, options: Options) -> Bytes:
    """About `options.samples` rows.

    Uniform sampling gives each row the same chance. Spatial sampling gives that to each cluster
    of a clip's rows that lie close together, so that a small actor counts beside a large one.
    """

    def weighed() -> Iterator[tuple[Bytes, Floats]]:
        for clip in clips:
            for rows in clip.batches(stream.name, _CLUSTERED_ROWS):
                is_spatial = options.sampling == "spatial" and stream.places
                yield rows, _cluster_shares(rows) if is_spatial else np.ones(len(rows))

    total = sum(weights.sum() for _, weights in weighed())
    random = np.random.default_rng(options.seed)
    drawn = [
        rows[random.random(len(rows)) * total < weights * options.samples]
        for rows, weights in weighed()
    ]
    samples = np.concatenate([np.zeros((0, stream.width), np.uint8), *drawn])
    if options.mirror:
        samples[::2] = stream.mirrored(samples[::2])
    return samples


def _cluster_shares(rows: Bytes) -> Floats:
    column, row = (rows[:, :2] // _CLUSTER_SIDE).T
    clusters = row * (256 // _CLUSTER_SIDE) + column
    return 1 / np.bincount(clusters)[clusters]
