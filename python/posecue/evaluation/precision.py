"""Judges one action's detections, and traces their precision against recall."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from posecue.arrays import Floats
from posecue.evaluation.report import PrecisionRecall
from posecue.evaluation.tubes import Detection, Tube, shared_volume, video_iou

CUBOID_SHARE = 1 / 4
IOU_THRESHOLDS = (0.2, 0.5)
_MOST_POINTS = 200


@dataclass
class Ranking:
    """One action's detections under one criterion, gathered a video at a time."""

    truths: int = 0
    # A detection's score, whether it is correct, and how many truths it is the first to find.
    verdicts: list[tuple[float, bool, int]] = field(default_factory=list)

    def add_by_cuboids(self, detections: Sequence[Detection], truths: Sequence[Tube]) -> None:
        """The paper's criteria, which allow several detections a truth and the reverse."""
        self.truths += len(truths)
        volumes = np.array([truth.volume for truth in truths])
        is_missing = np.ones(len(truths), bool)
        for detection in _best_first(detections):
            shared = np.array([shared_volume(detection.tube, truth) for truth in truths])
            is_correct = (shared > CUBOID_SHARE * detection.tube.volume).any()
            is_found = is_missing & (shared > CUBOID_SHARE * volumes)
            is_missing &= ~is_found
            self.verdicts.append((detection.score, bool(is_correct), int(is_found.sum())))

    def add_by_iou(
        self, detections: Sequence[Detection], truths: Sequence[Tube], threshold: float
    ) -> None:
        """One detection a truth: a second one is false."""
        self.truths += len(truths)
        missing = list(truths)
        for detection in _best_first(detections):
            overlaps = [video_iou(detection.tube, truth) for truth in missing]
            is_correct = max(overlaps, default=0) >= threshold
            if is_correct:
                del missing[np.argmax(overlaps)]
            self.verdicts.append((detection.score, is_correct, int(is_correct)))

    def curve(self) -> PrecisionRecall | None:
        if not self.truths:
            return None
        table = np.array(sorted(self.verdicts, reverse=True), float).reshape(-1, 3)
        scores, correct, found = table.T
        # No threshold separates equal scores, so they make one point.
        lasts = np.flatnonzero(np.diff(scores, append=-np.inf))
        precision = correct.cumsum()[lasts] / (lasts + 1)
        recall = found.cumsum()[lasts] / self.truths
        envelope = np.maximum.accumulate(precision[::-1])[::-1]
        ap = float(np.diff(recall, prepend=0) @ envelope)
        return PrecisionRecall(ap, curve_points(recall, precision))


def curve_points(x: Floats, y: Floats) -> list[tuple[float, float]]:
    """A bounded number of the points, with the first and the last."""
    kept = np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int)
    return [(round(float(x[i]), 6), round(float(y[i]), 6)) for i in kept]


def _best_first(detections: Sequence[Detection]) -> list[Detection]:
    return sorted(detections, key=lambda detection: -detection.score)
