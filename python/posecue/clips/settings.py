"""The choices that the clip classifier leaves open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

Framework = Literal["fisher", "words"]

FOREGROUND = ("shape", "hog", "hof", "mbh_x", "mbh_y")
WEIGHTS = dict.fromkeys(FOREGROUND, 1.0) | {"shape": 0.3, "sift": 1.0, "camera": 0.1}


class Tracing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How frames become descriptors. A model keeps it. Lengths are in working pixels."""

    steps: Annotated[int, Meta(ge=1, le=64)] = 9  # of a trajectory
    fewest_steps: Annotated[int, Meta(ge=1, le=64)] = 4  # of one that the clip's end cuts off
    scales: Annotated[int, Meta(ge=1, le=8)] = 5
    spacing: Annotated[float, Meta(ge=2, le=64)] = 6.0  # of the finest grid
    alpha: Annotated[float, Meta(ge=0, le=1e6)] = 3.0  # the paper's threshold on equation 1
    most_tubes: Annotated[int, Meta(ge=1, le=100_000)] = 256  # described for one frame
    most_scene_points: Annotated[int, Meta(ge=1, le=100_000)] = 96


@dataclass(frozen=True)
class Options:
    tracing: Tracing = field(default_factory=Tracing)
    framework: Framework = "fisher"
    # The channels to use, and how much each counts. channels.py lists them.
    weights: Mapping[str, float] = field(default_factory=WEIGHTS.copy)
    gaussians: int = 128  # in a channel's mixture; fewer where samples are few
    words: int = 1000  # likewise, for k-means
    samples: int = 40_000  # descriptors that a codebook is learnt from
    sampling: Literal["spatial", "uniform"] = "spatial"
    mirror: bool = True  # also learn from mirror images, where they show the same class
    cost: float = 100.0  # the SVM's C
    seed: int = 0
