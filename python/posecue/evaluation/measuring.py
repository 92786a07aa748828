"""Measures a model on a whole data set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from posecue.datasets.labels import Dataset, LabelledVideo
from posecue.errors import PosecueError, VideoError
from posecue.evaluation.classes import classify, confusion
from posecue.evaluation.near_misses import with_lowered_thresholds
from posecue.evaluation.observing import Observation, observe
from posecue.evaluation.parts import PartTally
from posecue.evaluation.precision import IOU_THRESHOLDS
from posecue.evaluation.report import ClipReport, PrecisionRecall, Report
from posecue.evaluation.totals import SECONDS_PER_HOUR, ActionTotals, ratio
from posecue.execution import each
from posecue.model import Model
from posecue.names import printable_path
from posecue.video import Frame

_GENTLE_SLOPE = 1 / 16


def evaluate(
    model: Model,
    dataset: Dataset,
    progress: Callable[[LabelledVideo], None] | None = None,
    *,
    should_stop: Callable[[], bool] = lambda: False,
) -> Report:
    """Runs the detector once on each video, on all cores, and calls `progress` after each.

    A video that cannot be read to its end is left out, and named in the report's `failures`.
    """
    model = _with_unsaturated_scores(model)
    lowered = with_lowered_thresholds(model)

    def frames_until_stopped(video: LabelledVideo) -> Iterator[Frame]:
        for frame in video.frames():
            if should_stop():
                raise PosecueError("stopped before the end")
            yield frame

    def attempt(video: LabelledVideo) -> Observation | str:
        try:
            return observe(model, lowered, frames_until_stopped(video), video.performances)
        except VideoError as error:
            return str(error)

    totals = {action: ActionTotals(action) for action in dataset.actions}
    clips, failures, seconds = [], [], 0.0
    for video, outcome in zip(dataset.videos, each(attempt, dataset.videos), strict=True):
        if isinstance(outcome, str):
            failures.append(outcome)
        else:
            clips.append(classify(printable_path(video.path), outcome))
            seconds += outcome.seconds
            for action_totals in totals.values():
                action_totals.add(outcome)
        if progress is not None:
            progress(video)
    return _report(model, totals, clips, failures, seconds)


def _with_unsaturated_scores(model: Model) -> Model:
    """The same events in the same order of score, without the ties where scores round to 1."""
    actions = (replace(action, slope=_GENTLE_SLOPE, intercept=0.0) for action in model.actions)
    return replace(model, actions=tuple(actions))


def _report(
    model: Model,
    totals: dict[str, ActionTotals],
    clips: list[ClipReport],
    failures: list[str],
    seconds: float,
) -> Report:
    actions = {name: action_totals.report(clips) for name, action_totals in totals.items()}
    parts = PartTally()
    for action_totals in totals.values():
        parts.merge(action_totals.parts)
    false_events = [a.false_events for a in actions.values() if a.false_per_hour is not None]
    right_by_snippets = sum(clip.predicted_by_snippets == clip.truth for clip in clips)
    return Report(
        seconds=seconds,
        accuracy=ratio(sum(clip.predicted == clip.truth for clip in clips), len(clips)),
        snippet_accuracy=ratio(right_by_snippets, len(clips)),
        cuboid_map=_mean_ap(action.cuboid for action in actions.values()),
        video_map={
            threshold: _mean_ap(action.video[threshold] for action in actions.values())
            for threshold in IOU_THRESHOLDS
        },
        pcp=parts.pcp,
        pcp_by_part=parts.by_part(),
        pcp_coverage=ratio(parts.found, parts.keyframes),
        false_per_hour=sum(false_events) * SECONDS_PER_HOUR / seconds if false_events else None,
        confusion=confusion(clips, actions),
        actions=actions,
        only_in_model=[name for name in model.action_names if name not in actions],
        only_in_data=[name for name in actions if name not in model.action_names],
        clips=clips,
        failures=failures,
    )


def _mean_ap(curves: Iterable[PrecisionRecall | None]) -> float | None:
    values = [curve.ap for curve in curves if curve is not None]
    return ratio(sum(values), len(values))
