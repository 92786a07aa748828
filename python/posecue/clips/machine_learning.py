"""Fits the SVMs, and scales their margins so that scores are probabilities."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.svm import SVC

from posecue.arrays import Floats, Integers
from posecue.clips.machine import Machine, compare, kernel
from posecue.clips.settings import Options

_FOLDS = 4
_SHARPNESS_BOUNDS, _USUAL_SHARPNESS = (0.5, 20.0), 3.0


def learn_machine(
    vectors: Mapping[str, Floats], classes: Integers, clips: Integers, options: Options
) -> Machine:
    """`clips` says which clip each vector is of, as a mirror image is held out with its own."""
    framework = options.framework
    comparisons = {
        name: compare(framework, vectors[name], vectors[name]) for name in options.weights
    }
    scales = channel_scales(comparisons, options)
    gram = kernel(framework, comparisons, scales)
    coefficients, bias = fit_svms(gram, classes, options.cost)
    sharpness = _sharpness(gram, classes, clips, options.cost)
    coefficients, bias = (np.asarray(sharpness * own, np.float32) for own in (coefficients, bias))
    references: dict[str, Floats]
    if framework == "fisher":
        references = {name: coefficients.T @ vectors[name] for name in scales}
        return Machine(framework, scales, references, np.eye(len(bias), dtype=np.float32), bias)
    supports = coefficients.any(axis=1)
    references = {name: vectors[name][supports] for name in scales}
    return Machine(framework, scales, references, coefficients[supports], bias)


def channel_scales(comparisons: Mapping[str, Floats], options: Options) -> dict[str, float]:
    """A distance counts against its mean between training clips."""
    weights = options.weights
    if options.framework == "fisher":
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}
    means = {name: max(float(comparisons[name].mean()), 1e-3) for name in weights}
    return {name: weight / (2 * means[name]) for name, weight in weights.items()}


def fit_svms(gram: Floats, classes: Integers, cost: float) -> tuple[Floats, Floats]:
    """Coefficients as [example, class], and each class's bias."""
    count = int(classes.max()) + 1
    coefficients, bias = np.zeros((len(classes), count)), np.zeros(count)
    gram = gram.astype(np.float64)
    for own in range(count):
        svm = SVC(C=cost, kernel="precomputed").fit(gram, classes == own)
        coefficients[svm.support_, own], bias[own] = svm.dual_coef_[0], svm.intercept_[0]
    return coefficients, bias


def _sharpness(gram: Floats, classes: Integers, clips: Integers, cost: float) -> float:
    """The factor on margins under which held-out clips' classes are likeliest."""
    folds = np.full(len(classes), -1)
    for own in np.unique(classes):
        # In runs, as neighbours are often cut from one film. A lone clip is never held out.
        _, rank = np.unique(clips[classes == own], return_inverse=True)
        if rank.any():
            folds[classes == own] = rank * _FOLDS // (rank.max() + 1)
    margins = np.zeros((len(classes), classes.max() + 1))
    for fold in np.unique(folds[folds >= 0]):
        held = folds == fold
        coefficients, bias = fit_svms(gram[~held][:, ~held], classes[~held], cost)
        margins[held] = gram[held][:, ~held] @ coefficients + bias
    tested = folds >= 0
    if not tested.any():
        return _USUAL_SHARPNESS
    # As in Platt's scaling, a few right answers do not make for certainty.
    doubt = 1 / (len(np.unique(clips[tested])) + 2)
    truth = (1 - doubt) * np.eye(margins.shape[1])[classes[tested]] + doubt / margins.shape[1]

    def loss(sharpness: float) -> float:
        return -np.sum(truth * log_softmax(sharpness * margins[tested], axis=1))

    return float(minimize_scalar(loss, bounds=_SHARPNESS_BOUNDS).x)
