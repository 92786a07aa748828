"""The share of parts that are correctly placed (PCP)."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from posecue.arrays import Floats
from posecue.training.actors import Actor
from posecue.training.body import PARTS, by_side, centres

_LIMB_SHARE = 0.5


@dataclass
class PartTally:
    keyframes: int = 0  # with joints
    found: int = 0  # those of them in which a candidate lay on the actor
    judged: Counter[str] = field(default_factory=Counter)
    correct: Counter[str] = field(default_factory=Counter)

    def add_actor(self, placed: dict[str, Floats], joints: Floats) -> None:
        """Takes parts' centres and the true joints, in pixels. Only body parts can be judged."""
        self.found += 1
        ordered = by_side(joints[None], joints[None])
        names = tuple(name for name in placed if name in PARTS)
        [true_centres] = centres(Actor.from_joints(joints[None]), names)
        for name, true_centre in zip(names, true_centres, strict=True):
            start, end, _ = PARTS[name]
            limb = np.linalg.norm(ordered[0, end] - ordered[0, start])
            if limb > 0:  # False too where a joint is absent.
                error = np.linalg.norm(placed[name] - true_centre)
                self.judged[name] += 1
                self.correct[name] += int(error <= _LIMB_SHARE * limb)

    def merge(self, other: "PartTally") -> None:
        self.keyframes += other.keyframes
        self.found += other.found
        self.judged += other.judged
        self.correct += other.correct

    @property
    def pcp(self) -> float | None:
        return self.correct.total() / self.judged.total() if self.judged else None

    def by_part(self) -> dict[str, float]:
        return {name: self.correct[name] / self.judged[name] for name in PARTS if self.judged[name]}
