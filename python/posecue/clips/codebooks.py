"""A channel's codebook. It turns rows into sums, which add up over time, and sums into a vector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.clips.channels import Channel

# Smaller posteriors would end up as denormal numbers, which are slow.
_LEAST_LOG_POSTERIOR = -25.0
# Where clips are few, a Gaussian fits one class so well that only its count says anything.
_COUNTS_WEIGHT = 0.4


@dataclass(frozen=True, eq=False)
class Projection:
    """The row's place, standardised, and then its descriptor's whitened principal components."""

    channel: Channel
    matrix: Floats
    offset: Floats

    @staticmethod
    def layout(channel: Channel) -> dict[str, tuple[int, ...]]:
        places = channel.stream.places
        kept = places + Projection.components(channel)
        return {"matrix": (kept, places + channel.width), "offset": (kept,)}

    @staticmethod
    def components(channel: Channel) -> int:
        return max(channel.width // 2, 8)

    @staticmethod
    def columns(channel: Channel, rows: Bytes) -> Floats:
        own = rows[:, channel.first : channel.first + channel.width]
        return np.concatenate([rows[:, : channel.stream.places], own], axis=1, dtype=np.float32)

    def __call__(self, rows: Bytes) -> Floats:
        """A column for each row, as NumPy reduces across a short axis slowly."""
        return self.matrix @ self.columns(self.channel, rows).T + self.offset[:, None]


@dataclass(frozen=True, eq=False)
class Words:
    """k-means words, and a histogram of them with L2 normalisation."""

    projection: Projection
    means: Floats

    @property
    def size(self) -> int:
        return len(self.means)

    def sums(self, rows: Bytes) -> Floats:
        nearness = self.projection(rows).T @ self.means.T
        nearness -= 0.5 * np.square(self.means).sum(axis=1)
        return np.bincount(nearness.argmax(axis=1), minlength=self.size).astype(np.float64)

    def vector(self, sums: Floats) -> Floats:
        return _unit(sums).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussians with diagonal covariances, and a Fisher vector of all their parameters."""

    projection: Projection
    means: Floats
    deviations: Floats
    shares: Floats

    @property
    def size(self) -> int:
        return 2 * self.means.size + len(self.means)

    @cached_property
    def _log_densities(self) -> Floats:
        """As weights on a point's 1, x and x squared."""
        precisions = self.deviations**-2
        constant = np.log(self.shares) - np.sum(
            np.log(self.deviations) + 0.5 * self.means**2 * precisions, axis=1
        )
        return np.column_stack([constant, self.means * precisions, -0.5 * precisions])

    def sums(self, rows: Bytes) -> Floats:
        """Of 1, x and x squared, by Gaussian."""
        points = self.projection(rows)
        powers = np.vstack([np.ones_like(points[:1]), points, np.square(points)])
        posteriors = self._log_densities @ powers
        posteriors -= posteriors.max(axis=0)
        np.exp(np.maximum(posteriors, _LEAST_LOG_POSTERIOR, out=posteriors), out=posteriors)
        posteriors /= posteriors.sum(axis=0)
        return (posteriors @ powers.T).astype(np.float64)

    def vector(self, sums: Floats) -> Floats:
        """With power, intra and L2 normalisation."""
        count, first, second = np.hsplit(sums, [1, 1 + self.means.shape[1]])
        by_mean = (first - count * self.means) / self.deviations
        squares = (second - 2 * first * self.means + count * self.means**2) / self.deviations**2
        blocks = (
            np.hstack([by_mean, (squares - count) / np.sqrt(2)]) / np.sqrt(self.shares)[:, None]
        )
        roots = np.sign(blocks) * np.sqrt(np.abs(blocks))
        # A Gaussian that got less than one descriptor is not scaled up to the others' length.
        evened = _unit(roots) * np.sqrt(count / (count + 1))
        whole = np.concatenate(
            [_unit(evened.ravel()), _COUNTS_WEIGHT * _unit(np.sqrt(count[:, 0]))]
        )
        return _unit(whole).astype(np.float32)


Codebook = Words | Mixture


def _unit(values: Floats) -> Floats:
    return values / np.maximum(np.linalg.norm(values, axis=-1, keepdims=True), 1e-12)
