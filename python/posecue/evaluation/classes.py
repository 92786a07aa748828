"""Gives a whole clip one class."""

from collections import Counter
from collections.abc import Iterable, Sequence

from posecue.defaults import NO_ACTION
from posecue.evaluation.observing import Observation
from posecue.evaluation.report import Answer, ClipReport, Confusion


def classify(video: str, seen: Observation) -> ClipReport:
    whole = (0.0, seen.seconds)
    spans = ((truth.action, truth.span or whole) for truth in seen.judge.truths)
    return ClipReport(
        video,
        truth=_greatest((action, end - start) for action, (start, end) in spans),
        predicted=_greatest((event.action, event.tube.seconds) for event in seen.events),
        predicted_by_snippets=_greatest(seen.judge.wins.items()),
    )


def confusion(clips: Sequence[Answer], actions: Iterable[str]) -> Confusion:
    """A row for each class that has clips; a column for each action, and any other answer."""
    counts = Counter((clip.truth, clip.predicted) for clip in clips)
    truths = {clip.truth for clip in clips}
    others = sorted({clip.predicted for clip in clips} - {NO_ACTION})
    classes = list(dict.fromkeys([*actions, *others, NO_ACTION]))
    return {
        truth: {predicted: counts[truth, predicted] for predicted in classes}
        for truth in classes
        if truth in truths
    }


def _greatest(amounts: Iterable[tuple[str, float]]) -> str:
    sums: dict[str, float] = {}
    for action, amount in amounts:
        sums[action] = sums.get(action, 0) + amount
    return max(sums, key=sums.__getitem__, default=NO_ACTION)
