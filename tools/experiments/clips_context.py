"""The clip classifier's features on JHMDB's split 1, as in the paper's tables 2 and 3."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import combinations

import numpy as np

from posecue.clips import Options
from posecue.clips.channels import CHANNELS, POINTS, STREAMS, context_name
from posecue.clips.machine import compare, kernel
from posecue.clips.machine_learning import channel_scales, fit_svms
from posecue.clips.settings import FOREGROUND, WEIGHTS
from posecue.clips.stored import StoredClip
from posecue.clips.training import describe, encode, learn_codebooks

from .choices import add_data
from .clips_jhmdb import side
from .table import percent, print_header, print_row
from .workbench import Workbench

_FEATURES = {"Foreground": FOREGROUND, "SIFT": ("sift",), "CamMotion": ("camera",)}
_FRAMEWORKS = {"words": "Bag of features", "fisher": "Fisher vectors"}


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "jhmdb.jsonl")


class _Trial:
    """One set of codebooks, under which any choice of channels is quick to score.

    No clip is mirrored, as in the paper.
    """

    def __init__(self, clips: list[StoredClip], classes, trained: int, options: Options) -> None:
        self._classes, self._trained, self._options = classes, trained, options
        vectors = encode(learn_codebooks(clips[:trained], options), clips)
        self._comparisons = {
            name: compare(options.framework, own, own[:trained]) for name, own in vectors.items()
        }

    def accuracy(self, weights: dict[str, float]) -> str:
        """The mean of the classes."""
        options, count = replace(self._options, weights=weights), self._trained
        scales = channel_scales({n: own[:count] for n, own in self._comparisons.items()}, options)
        gram = kernel(options.framework, self._comparisons, scales)
        coefficients, bias = fit_svms(gram[:count], self._classes[:count], options.cost)
        truth = self._classes[count:]
        is_right = (gram[count:] @ coefficients + bias).argmax(axis=1) == truth
        return percent(np.mean(np.bincount(truth, is_right) / np.bincount(truth)))


def run(arguments: Namespace, bench: Workbench) -> None:
    training, test = (side(arguments.data, 1, name) for name in ("train", "test"))
    classes = np.unique([own.label for own in training + test], return_inverse=True)[1]
    options = Options(weights=dict.fromkeys(CHANNELS, 1.0), mirror=False, seed=bench.seed)
    clips = describe(training + test, options.tracing, STREAMS, bench.cache)

    def trials(**changes) -> list[_Trial]:
        return [
            _Trial(clips, classes, len(training), replace(options, framework=framework, **changes))
            for framework in _FRAMEWORKS
        ]

    def show(name: str, own: list[_Trial], weights: dict[str, float]) -> None:
        print_row(name, *(trial.accuracy(weights) for trial in own))

    spatial = trials()
    print_header("Features, each channel with a weight of 1", "Features", *_FRAMEWORKS.values())
    for count in (1, 2, 3):
        for chosen in combinations(_FEATURES, count):
            weights = {channel: 1.0 for feature in chosen for channel in _FEATURES[feature]}
            show(" + ".join(chosen), spatial, weights)
    show("All, with the default weights", spatial, WEIGHTS)

    print_header("\nContext alone", "Feature and points", *_FRAMEWORKS.values())
    for feature in ("SIFT", "CamMotion"):
        for points in POINTS:
            show(f"{feature}, {points}", spatial, {context_name(*_FEATURES[feature], points): 1.0})

    print_header("\nCodebook samples, with the default weights", "Sampling", *_FRAMEWORKS.values())
    show("Spatial", spatial, WEIGHTS)
    show("Uniform", trials(weights=WEIGHTS, sampling="uniform"), WEIGHTS)
