"""Compares each snippet of one video with its labels as it goes by, and keeps only counts."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from posecue.arrays import Floats, Integers
from posecue.datasets.labels import Keyframe, Performance
from posecue.detection.candidates import Candidates
from posecue.detection.paths import evidence
from posecue.evaluation.parts import PartTally
from posecue.evaluation.snippets import LEAST_IOU, SnippetTally
from posecue.evaluation.truth import Truth, actor_box, as_fractions
from posecue.evaluation.tubes import box_iou
from posecue.model import Model

# Half the step between snippets, at the frame rate that makes it longest.
_KEYFRAME_SLACK_SECONDS = 0.051


class SnippetJudge:
    def __init__(
        self, model: Model, performances: Sequence[Performance], size: tuple[int, int]
    ) -> None:
        self.truths = [Truth.of(performance, size) for performance in performances]
        self.wins: Counter[str] = Counter()
        # Where an action is done at an unknown place, its snippets are neither right nor wrong.
        self.unplaced = {truth.action for truth in self.truths if truth.tube is None}
        self.snippets: defaultdict[str, SnippetTally] = defaultdict(SnippetTally)
        self.parts: defaultdict[str, PartTally] = defaultdict(PartTally)
        self._actions = model.actions
        self._posed = [
            (model.action_names.index(performance.action), _PosedKeyframes(performance))
            for performance in performances
            if performance.action in model.action_names
        ]

    def add(self, time: float, candidates: Candidates | None, size: tuple[int, int]) -> None:
        if candidates is None:
            actions: Integers = np.empty(0, int)
            scores: Floats = np.empty(0)
            boxes: Floats = np.empty((0, 4))
        else:
            actions, scores = candidates.action, candidates.matches.score
            boxes = as_fractions(candidates.boxes, size)
            if evidence(candidates).max() > 0:
                self.wins[self._actions[actions[scores.argmax()]].name] += 1

        for index, action in enumerate(self._actions):
            if action.name not in self.unplaced:
                own = actions == index
                true_boxes = self._true_boxes(action.name, time)
                self.snippets[action.name].add_image(boxes[own], scores[own], true_boxes)

        for index, keyframes in self._posed:
            if (keyframe := keyframes.take_near(time)) is None:
                continue
            action = self._actions[index]
            self.parts[action.name].keyframes += 1
            is_on_actor = box_iou(boxes, actor_box(keyframe, size)) >= LEAST_IOU
            rows = np.flatnonzero(is_on_actor & (actions == index))
            if candidates is not None and keyframe.joints is not None and len(rows):
                points = candidates.matches.points[rows[scores[rows].argmax()], 1:]
                centres = dict(zip(action.part_names, points, strict=False))
                self.parts[action.name].add_actor(centres, keyframe.joints * size)

    def _true_boxes(self, action: str, time: float) -> list[Floats]:
        tubes = (truth.tube for truth in self.truths if truth.action == action)
        return [tube.boxes(time) for tube in tubes if tube and tube.start <= time <= tube.end]


class _PosedKeyframes:
    """A performance's keyframes that have joints. Each is judged at most once."""

    def __init__(self, performance: Performance) -> None:
        start, end = performance.span or (-np.inf, np.inf)
        self._keyframes = [
            k for k in performance.keyframes if k.joints is not None and start <= k.time <= end
        ]
        self._times = np.array([keyframe.time for keyframe in self._keyframes])

    def take_near(self, time: float) -> Keyframe | None:
        apart = np.abs(self._times - time)
        if apart.min(initial=np.inf) > _KEYFRAME_SLACK_SECONDS:
            return None
        self._times[apart.argmin()] = np.inf
        return self._keyframes[apart.argmin()]
