"""A labelled performance, in the form in which detections are compared with it."""

from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.datasets.labels import Keyframe, Performance
from posecue.evaluation.tubes import Tube, shared_volume
from posecue.training.actors import Actor


@dataclass(frozen=True, eq=False)
class Truth:
    action: str
    span: tuple[float, float] | None
    tube: Tube | None  # None unless both the time and the place are known

    @classmethod
    def of(cls, performance: Performance, size: tuple[int, int]) -> "Truth":
        keyframes, span = performance.keyframes, performance.span
        if span is None and keyframes and keyframes[0].time < keyframes[-1].time:
            span = keyframes[0].time, keyframes[-1].time
        rows = np.array([(k.time, *actor_box(k, size)) for k in keyframes]).reshape(-1, 5)
        rows = rows[np.isfinite(rows).all(axis=1)]
        return cls(performance.action, span, Tube(*span, rows) if span and len(rows) else None)

    def may_explain(self, tube: Tube) -> bool:
        """Whether the tube touches this performance, as far as the labels can tell."""
        if self.tube is not None:
            return shared_volume(self.tube, tube) > 0
        return self.span is None or (tube.start <= self.span[1] and self.span[0] <= tube.end)


def actor_box(keyframe: Keyframe, size: tuple[int, int]) -> Floats:
    """The labelled box, or else the one that training puts round the joints, or else NaN."""
    if keyframe.box is not None:
        return np.array(keyframe.box)
    if keyframe.joints is None:
        return np.full(4, np.nan)
    return as_fractions(Actor.from_joints(keyframe.joints[None] * size).box[0], size)


def as_fractions(boxes: Floats, size: tuple[int, int]) -> Floats:
    """Boxes in pixels, cut to the picture."""
    return np.clip(boxes / np.tile(size, 2), 0, 1)
