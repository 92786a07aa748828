"""Measures a clip model on labelled videos."""

from statistics import fmean

import msgspec

from posecue.clips.classifying import classify
from posecue.clips.examples import Example, examples_of
from posecue.clips.model import ClipModel
from posecue.datasets import Dataset
from posecue.errors import VideoError
from posecue.evaluation.classes import confusion
from posecue.evaluation.report import Answer, Confusion
from posecue.evaluation.tables import Table, percent
from posecue.execution import each, one_blas_thread
from posecue.names import printable_path
from posecue.training.options import Progress, no_progress


class ClipsReport(msgspec.Struct, frozen=True, kw_only=True):
    accuracy: float | None  # of all clips
    mean_accuracy: float | None  # each class counts the same
    confusion: Confusion
    only_in_data: list[str]  # classes that the model lacks, and so always misses
    clips: list[Answer]
    failures: list[str]  # a line for each video that was left out as unreadable


def evaluate(model: ClipModel, dataset: Dataset, progress: Progress = no_progress) -> ClipsReport:
    def answer(example: Example) -> Answer | VideoError:
        name = printable_path(example.video.path)
        try:
            label = classify(model, example.video.frames(), source=name).label
        except VideoError as error:
            return error
        return Answer(name, example.label, label)

    examples, outcomes = examples_of(dataset), []
    with one_blas_thread():
        for outcome in each(answer, examples):
            outcomes.append(outcome)
            progress("Classifying clips", len(outcomes) / len(examples))
    clips = [own for own in outcomes if isinstance(own, Answer)]
    truths = sorted({clip.truth for clip in clips})
    counts = confusion(clips, sorted({*model.labels, *truths}))
    return ClipsReport(
        accuracy=_mean([clip.truth == clip.predicted for clip in clips]),
        mean_accuracy=_mean([row[truth] / sum(row.values()) for truth, row in counts.items()]),
        confusion=counts,
        only_in_data=[truth for truth in truths if truth not in model.labels],
        clips=clips,
        failures=[str(own) for own in outcomes if isinstance(own, VideoError)],
    )


def summary_table(report: ClipsReport) -> Table:
    rows = [
        ["accuracy", percent(report.accuracy)],
        ["mean accuracy of the classes", percent(report.mean_accuracy)],
    ]
    return Table(f"Clips: {len(report.clips)}", ["measure", "result"], rows)


def _mean(values: list[float]) -> float | None:
    return fmean(values) if values else None
