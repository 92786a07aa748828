"""Learns a channel's projection and codebook from sampled rows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from scipy.linalg import block_diag
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from posecue.arrays import Bytes
from posecue.clips.channels import Channel
from posecue.clips.codebooks import Codebook, Mixture, Projection, Words
from posecue.clips.settings import Options

_FEWEST_SAMPLES = 2
_SAMPLES_A_GAUSSIAN, _SAMPLES_A_WORD = 100, 10
# Context with no place is one short row a frame, which few clusters describe.
_MOST_CAMERA_GAUSSIANS, _MOST_CAMERA_WORDS = 16, 128
_ROUNDS = 12
_LEAST_VARIANCE = 0.02  # of a Gaussian, where all samples together have 1
_ROUNDING_VARIANCE = 1.0  # of a byte; whitening must not blow that up


def learn_codebook(channel: Channel, samples: Bytes, options: Options) -> Codebook:
    if len(samples) < _FEWEST_SAMPLES:
        # As when nothing ever moves. Every training vector is then zero, with any codebook.
        samples = np.zeros((_FEWEST_SAMPLES, channel.stream.width), np.uint8)
    projection = _learn_projection(channel, samples)
    points = np.ascontiguousarray(projection(samples).T)

    def count(wanted: int, for_camera: int, samples_each: int) -> int:
        most = wanted if channel.stream.places else min(wanted, for_camera)
        return max(1, min(most, len(points) // samples_each))

    if options.framework == "words":
        words = count(options.words, _MOST_CAMERA_WORDS, _SAMPLES_A_WORD)
        means = KMeans(words, init="random", n_init=1, max_iter=_ROUNDS, random_state=options.seed)
        return Words(projection, means.fit(points).cluster_centers_.astype(np.float32))
    mixture = GaussianMixture(
        count(options.gaussians, _MOST_CAMERA_GAUSSIANS, _SAMPLES_A_GAUSSIAN),
        covariance_type="diag",
        reg_covar=_LEAST_VARIANCE,
        max_iter=_ROUNDS,
        init_params="random_from_data",
        random_state=options.seed,
    ).fit(points)
    # A Gaussian that ended up with no sample must not weigh without bound.
    shares = np.maximum(mixture.weights_, 1 / len(points))
    arrays = mixture.means_, np.sqrt(mixture.covariances_), shares
    return Mixture(projection, *(array.astype(np.float32) for array in arrays))


@contextmanager
def few_rounds_suffice() -> Iterator[None]:
    """Warning filters belong to the process, so set this around the threads and not in them."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        yield


def _learn_projection(channel: Channel, samples: Bytes) -> Projection:
    values, places = Projection.columns(channel, samples), channel.stream.places
    covariance = np.cov(values.T) + _ROUNDING_VARIANCE * np.eye(values.shape[1])
    variances, axes = np.linalg.eigh(covariance[places:, places:])
    whitening = (axes / np.sqrt(variances)).T[-Projection.components(channel) :]
    matrix = block_diag(np.diag(covariance.diagonal()[:places] ** -0.5), whitening)
    offset = -matrix @ values.mean(axis=0, dtype=np.float64)
    return Projection(channel, matrix.astype(np.float32), offset.astype(np.float32))
