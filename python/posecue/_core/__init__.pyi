from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import render as render

SHAPE_CHANNELS: int
MOTION_CHANNELS: int
HISTORY_SIDE: int
HISTORY_CHANNELS: int
HISTORY_MEASURES: int
PART_CELLS: int
LARGEST_SCORE: int
SVM_OUTPUT: np.dtype[np.void]

def simd_targets() -> list[str]: ...
def simd_target() -> str: ...

class Snippet:
    def __init__(
        self,
        width: int,
        height: int,
        finest_cell: float,
        levels_per_octave: int,
        target: str = "",
        keeps_history: bool = False,
        steadies: bool = False,
    ) -> None: ...
    def push(self, frame: NDArray[np.uint8], seconds: float) -> None: ...
    def reset(self) -> None: ...
    @property
    def is_complete(self) -> bool: ...
    @property
    def levels(self) -> list[tuple[float, int, int]]:
        """Each level's cell size in working pixels, width and height."""
    def windows(
        self, places: NDArray[np.int32], width: int, height: int
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """The shape and motion cells from each (level, x, y), as [place, y, x, channel]."""
    def history(self, anchors: NDArray[np.float32]) -> NDArray[np.uint8]:
        """The recent motion around each (neck x, neck y, torso), as [anchor, y, x, channel]."""
    def stages(self) -> dict[str, tuple[float, int]]:
        """Each stage's wall seconds so far, and its pixels or multiplications."""
    def picture(self) -> NDArray[np.uint8]: ...
    def camera_shift(self) -> tuple[float, float]:
        """How far the camera shifted the centre since the last frame, in working pixels."""
    def flow(self, used_only: bool = False) -> NDArray[np.float32]:
        """How far each 4x4 block came since the last frame, in working pixels.

        Features use it only where pixels changed, since noise has a flow too.
        """

class Cascade:
    def __init__(
        self,
        *,
        root_shape: NDArray[np.int8],
        root_motion: NDArray[np.int8],
        part_shape: NDArray[np.int8],
        part_motion: NDArray[np.int8],
        parents: NDArray[np.int32],
        anchors: NDArray[np.int32],
        deformation: NDArray[np.int32],
        bias: NDArray[np.int32],
        action: NDArray[np.int32],
        score_floors: NDArray[np.int32],
        deformation_floors: NDArray[np.int32],
        least_moving: float,
        origin: tuple[int, int],
        torso: float = ...,
        reach: int,
        gate: Cascade | None = None,
        target: str = "",
    ) -> None: ...
    def search(
        self,
        snippet: Snippet,
        *,
        exhaustive: bool = ...,
        most_roots: int = ...,
        per_place: int = ...,
        most: int = ...,
        sweep: tuple[int, int] = ...,
        focus: NDArray[np.float32] | None = None,
        admitted: tuple[int, int] = ...,
        hits: tuple[int, int] = ...,
    ) -> NDArray[np.int32]: ...
    def match(
        self,
        snippet: Snippet,
        places: NDArray[np.int32],
        wanted: NDArray[np.bool_],
        part_centres: NDArray[np.float32] | None = None,
        slack: int = 0,
    ) -> NDArray[np.int32]: ...

def convolve(
    cells: NDArray[np.floating],
    weights: NDArray[np.floating],
    bias: NDArray[np.floating],
    step: int,
    rectify: bool,
    target: str = "",
) -> NDArray[np.float32]:
    """Square cells [sample, y, x, input] through square weights [y, x, input, output]."""

def solve_svm(
    rows: NDArray[np.uint8],
    split: int,
    scale: NDArray[np.float32],
    centre: NDArray[np.float32],
    outputs: NDArray[Any],
    starts: NDArray[np.int32],
    *,
    shapes: int,
    motions: int,
    tolerance: float,
    most_passes: int,
    seed: int,
    target: str = "",
) -> tuple[NDArray[np.float32], NDArray[np.float32], float, float]: ...

SHAPE_STEPS: int
TUBE_SHAPE: tuple[int, int, int, int]
SIFT_SHAPE: tuple[int, int, int]

class Tracer:
    """See cpp/trajectories/tracer.hpp. Places are in working pixels."""

    def __init__(
        self,
        width: int,
        height: int,
        steps: int,
        scales: int,
        spacing: float,
        alpha: float,
        most_tubes: int,
        most_scene_points: int,
        target: str = "",
    ) -> None: ...
    def push(self, frame: NDArray[np.uint8]) -> bool: ...
    @property
    def held(self) -> int: ...
    def matches(self) -> NDArray[np.float32]:
        """Of the newest step: rows of x, y, the later x, y, and the point's own motion."""

    def allow_parallax(self, fundamental: list[float]) -> None:
        """In the newest step, motion along this matrix's epipolar lines is no displacement."""

    def trace(
        self,
    ) -> tuple[
        NDArray[np.float32],  # foreground: middle x, y, scale, displacement
        NDArray[np.uint8],  # its descriptors
        NDArray[np.float32],  # scene points: x, y, scale, whether foreground covers it
        NDArray[np.uint8],  # their SIFT
        NDArray[np.float32],  # first steps: x, y, the later x, y, whether it is foreground
    ]: ...
    def paths(self, of_foreground: bool) -> NDArray[np.float32]:
        """Of the last trace, as [trajectory, frame, x and y]."""
