"""Groups an action's keyframes into poses and motions, by EM on a mixture of Gaussians."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from posecue.arrays import Flags, Floats, Integers

_MIRROR_ROUNDS = 3
_REFITS = 3
_LEAST_SHARE = 0.35  # of an equal share


def cluster(points: Floats, count: int, seed: int) -> Integers:
    """Numbers the clusters from 0, leaving none empty. There may be fewer than `count`."""
    if min(count, len(points)) < 2:
        return np.zeros(len(points), int)
    # A template needs many examples, so oddities join the nearest pose and the rest is refitted.
    is_usual = np.ones(len(points), bool)
    for _ in range(_REFITS):
        labels = _mixture(points[is_usual], count, seed).predict(points)
        is_odd = (
            np.bincount(labels[is_usual])[labels[is_usual]] < _LEAST_SHARE * len(points) / count
        )
        if not is_odd.any() or is_odd.all():
            break
        is_usual[is_usual] = ~is_odd
    return np.unique(labels, return_inverse=True)[1]


def face_one_way(points: Floats, mirrored: Floats, count: int, seed: int) -> Flags:
    """Which points to replace by their mirror images, so that `count` clusters fit them best."""
    lopsided = points - mirrored
    is_flipped = lopsided @ np.linalg.eigh(lopsided.T @ lopsided)[1][:, -1] < 0
    for _ in range(_MIRROR_ROUNDS if min(count, len(points)) > 1 else 0):
        mixture = _mixture(np.where(is_flipped[:, None], mirrored, points), count, seed)
        is_flipped = mixture.score_samples(mirrored) > mixture.score_samples(points)
    return is_flipped


def _mixture(points: Floats, count: int, seed: int) -> GaussianMixture:
    # A floor on the variance keeps one performer's near-identical frames from taking a cluster.
    floor = 0.5 * float(points.var(axis=0).mean()) + 1e-6
    mixture = GaussianMixture(
        min(count, len(points)),
        covariance_type="spherical",
        reg_covar=floor,
        n_init=2,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return mixture.fit(points)
