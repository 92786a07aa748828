"""Gathers one action's measures over the videos."""

from collections.abc import Sequence

from posecue.evaluation.observing import Observation
from posecue.evaluation.parts import PartTally
from posecue.evaluation.precision import IOU_THRESHOLDS, Ranking
from posecue.evaluation.report import ActionReport, ClipReport
from posecue.evaluation.snippets import SnippetTally

SECONDS_PER_HOUR = 3600


class ActionTotals:
    def __init__(self, action: str) -> None:
        self.parts = PartTally()
        self._action = action
        self._cuboid = Ranking()
        self._video = {threshold: Ranking() for threshold in IOU_THRESHOLDS}
        self._snippets = SnippetTally()
        self._false_events = 0
        self._timed_seconds = 0.0  # of the videos in which an event could be shown to be false

    def add(self, seen: Observation) -> None:
        truths = [truth for truth in seen.judge.truths if truth.action == self._action]
        events = [event for event in seen.events if event.action == self._action]
        self.parts.merge(seen.judge.parts[self._action])
        self._snippets.merge(seen.judge.snippets[self._action])
        if all(truth.span for truth in truths):
            self._timed_seconds += seen.seconds
            self._false_events += sum(
                not any(truth.may_explain(event.tube) for truth in truths) for event in events
            )
        if self._action not in seen.judge.unplaced:
            tubes = [truth.tube for truth in truths if truth.tube]
            detections = events + [miss for miss in seen.near_misses if miss.action == self._action]
            self._cuboid.add_by_cuboids(detections, tubes)
            for threshold, ranking in self._video.items():
                ranking.add_by_iou(detections, tubes, threshold)

    def report(self, clips: Sequence[ClipReport]) -> ActionReport:
        own = [clip for clip in clips if clip.truth == self._action]
        return ActionReport(
            clips=len(own),
            accuracy=ratio(sum(clip.predicted == self._action for clip in own), len(own)),
            cuboid=self._cuboid.curve(),
            video={threshold: ranking.curve() for threshold, ranking in self._video.items()},
            snippets=self._snippets.curve(),
            pcp=self.parts.pcp,
            false_events=self._false_events,
            false_per_hour=ratio(self._false_events * SECONDS_PER_HOUR, self._timed_seconds),
        )


def ratio(amount: float, whole: float) -> float | None:
    return amount / whole if whole else None
