"""Trains the clip classifier. Each stage can also be called alone."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import TypeVar

import numpy as np

from posecue.clips.channels import CHANNELS, STREAMS
from posecue.clips.codebook_learning import few_rounds_suffice, learn_codebook
from posecue.clips.codebooks import Codebook
from posecue.clips.encoding import ByChannel, streams_of, sums_of, vectors_of
from posecue.clips.examples import Example, examples_of
from posecue.clips.handedness import handed_classes
from posecue.clips.machine_learning import learn_machine
from posecue.clips.model import ClipModel
from posecue.clips.sampling import draw_samples
from posecue.clips.settings import Options, Tracing
from posecue.clips.stored import StoredClip, stored_clip
from posecue.datasets import DataError, Dataset
from posecue.errors import UsageError, misspelt
from posecue.execution import Threads, each, one_blas_thread, working_on
from posecue.training.cache_folder import cache_folder
from posecue.training.options import Progress, no_progress

_Result = TypeVar("_Result")


def train(
    dataset: Dataset,
    options: Options | None = None,
    cache: Path | None = None,
    progress: Progress = no_progress,
    *,
    scheduler: str | None = None,
) -> ClipModel:
    """A model of the data set's actions, and of `none` if it has such clips.

    The same inputs give the same model. Descriptors go into `cache`. Without one they go into the
    user's cache folder, and are deleted once the model is made. The workers of a Dask `scheduler`
    must see the videos and the cache at the same paths.
    """
    options, examples = options or Options(), examples_of(dataset)
    for name in options.weights.keys() - CHANNELS.keys():
        raise UsageError(f"no channel {misspelt(name, CHANNELS)}")
    if len({example.label for example in examples}) < 2:
        raise DataError("a classifier needs two classes; add another action, or clips in none/")
    stated = {name: own.mirror for name, own in dataset.actions.items() if own.mirror is not None}
    with cache_folder(dataset, cache, "clips-") as folder, working_on(scheduler, folder):
        clips = describe(examples, options.tracing, streams_of(options.weights), folder, progress)
        return learn(clips, [example.label for example in examples], options, stated, progress)


def describe(
    examples: Sequence[Example],
    tracing: Tracing,
    streams: Collection[str],
    cache: Path,
    progress: Progress = no_progress,
) -> list[StoredClip]:
    videos = {example.video.identity(): example.video for example in examples}
    described = each(
        lambda video: stored_clip(video, tracing, streams, cache),
        videos.values(),
        attrgetter("path"),
    )
    clips = _shown("Following trajectories", described, len(videos), progress)
    by_identity = dict(zip(videos, clips, strict=True))
    return [by_identity[example.video.identity()] for example in examples]


def learn(
    clips: Sequence[StoredClip],
    labels: Sequence[str],
    options: Options,
    mirrors: Mapping[str, bool],
    progress: Progress = no_progress,
) -> ClipModel:
    """`mirrors` says whether a class's mirror image is the same class, where that is known."""
    codebooks = learn_codebooks(clips, options, progress)
    names, classes = np.unique(labels, return_inverse=True)
    vectors, owners = encode(codebooks, clips, progress), np.arange(len(clips))
    if options.mirror:
        mirrored = encode(codebooks, clips, progress, mirrored=True)
        is_handed = handed_classes(vectors, mirrored, classes)
        kept = np.array([mirrors.get(n, not own) for n, own in zip(names, is_handed, strict=True)])
        vectors = {
            n: np.vstack([own, mirrored.pop(n)[kept[classes]]]) for n, own in vectors.items()
        }
        owners = np.concatenate([owners, owners[kept[classes]]])
    progress("Fitting the SVMs", 0.0)
    with one_blas_thread():
        machine = learn_machine(vectors, classes[owners], owners, options)
    seconds = float(np.median([clip.seconds for clip in clips]))
    return ClipModel(tuple(names.tolist()), seconds, options.tracing, codebooks, machine)


def learn_codebooks(
    clips: Sequence[StoredClip], options: Options, progress: Progress = no_progress
) -> dict[str, Codebook]:
    # With more, each Gaussian would describe one clip and no class.
    options = replace(options, gaussians=min(options.gaussians, len(clips)))
    samples = {s: draw_samples(clips, STREAMS[s], options) for s in streams_of(options.weights)}
    with few_rounds_suffice(), Threads() as here:
        learned = here.each(
            lambda channel: learn_codebook(channel, samples[channel.stream.name], options),
            [CHANNELS[name] for name in options.weights],
        )
        codebooks = _shown("Learning codebooks", learned, len(options.weights), progress)
    return dict(zip(options.weights, codebooks, strict=True))


def encode(
    codebooks: Mapping[str, Codebook],
    clips: Sequence[StoredClip],
    progress: Progress = no_progress,
    *,
    mirrored: bool = False,
) -> ByChannel:
    """A row for each clip."""

    def vectors(clip: StoredClip) -> ByChannel:
        rows = clip.rows(streams_of(codebooks), mirrored=mirrored)
        return vectors_of(codebooks, sums_of(codebooks, rows))

    stage = "Encoding mirror images" if mirrored else "Encoding clips"
    encoded = _shown(stage, each(vectors, clips), len(clips), progress)
    return {name: np.array([own.pop(name) for own in encoded]) for name in codebooks}


def _shown(stage: str, coming: Iterator[_Result], count: int, progress: Progress) -> list[_Result]:
    results = []
    progress(stage, 0.0)
    with one_blas_thread():
        for result in coming:
            results.append(result)
            progress(stage, len(results) / count)
    return results
