"""Recall against false positives an image, for one action's snippets without linking."""

from dataclasses import dataclass, field

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.detection.regions import same_region
from posecue.evaluation.precision import curve_points
from posecue.evaluation.report import SnippetRecall
from posecue.evaluation.tubes import box_iou

LEAST_IOU = 0.5
FALSE_PER_IMAGE = 0.1  # where the curve is read for a single figure
# Scores are counted in bins, so memory does not grow with the length of the video.
_SCORE_EDGES = np.linspace(5, -5, 501)


def _no_counts() -> Integers:
    return np.zeros(len(_SCORE_EDGES) + 1, int)


@dataclass
class SnippetTally:
    images: int = 0
    truths: int = 0
    correct: Integers = field(default_factory=_no_counts)  # by score, best first
    false: Integers = field(default_factory=_no_counts)

    def add_image(self, boxes: Floats, scores: Floats, truths: list[Floats]) -> None:
        self.images += 1
        self.truths += len(truths)
        missing = list(truths)
        rows = np.argsort(-scores, kind="stable")
        while len(rows):
            best, rows = rows[0], rows[1:]
            rows = rows[~same_region(boxes[best, None], boxes[rows])[0]]
            overlaps = [float(box_iou(boxes[best], truth)) for truth in missing]
            is_correct = max(overlaps, default=0) >= LEAST_IOU
            if is_correct:
                del missing[np.argmax(overlaps)]
            counts = self.correct if is_correct else self.false
            counts[np.digitize(scores[best], _SCORE_EDGES)] += 1

    def merge(self, other: "SnippetTally") -> None:
        self.images += other.images
        self.truths += other.truths
        self.correct += other.correct
        self.false += other.false

    def curve(self) -> SnippetRecall | None:
        if not self.truths:
            return None
        used = np.flatnonzero(self.correct + self.false)
        false_rate = self.false.cumsum()[used] / self.images
        recall = self.correct.cumsum()[used] / self.truths
        reached = float(recall[false_rate <= FALSE_PER_IMAGE].max(initial=0))
        return SnippetRecall(reached, curve_points(false_rate, recall))
