"""The choices that training leaves open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from posecue.model import Geometry

Progress = Callable[[str, float], None]
"""Is told the name of a stage, and the share of it that is done."""


def no_progress(stage: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class Options:
    geometry: Geometry = field(default_factory=Geometry)
    poses: int = 3  # shapes for each action, not counting mirror images
    poses_by_action: Mapping[str, int] = field(default_factory=dict)
    motions: int = 2  # motion templates on each shape
    # Annotated parts follow joints, and are latent for an action that has none.
    parts: Literal["annotated", "latent", "none"] = "annotated"
    cues: Literal["both", "shape", "motion"] = "both"
    objects: bool = True
    semi_supervised: bool = True
    learn_links: bool = True
    judge: bool = True  # where there are enough clips for one
    cost: float = 0.01  # the SVM's C, for one snippet
    passes: float = 2.0  # how often each clip is mined; more often in a small data set
    stride: int = 4  # a visit to a clip takes one snippet in this many
    seed: int = 0
