"""Notices a sudden change of the whole picture's tone, such as a camera's switch to night mode."""

import numpy as np

from posecue.arrays import Bytes

_SAMPLES_A_SIDE = 14
_NOTICEABLE_LEVELS = 8  # more than a sensor's noise
_SUDDEN_LEVELS = 12.0  # more than auto-exposure makes of one step
# Motion moves tones about. A switch changes their mean and spread, and that explains the change.
_LEAST_SHARE_EXPLAINED = 0.5


class Lighting:
    """Compares each frame with the last, at a coarse grid of pixels."""

    def __init__(self) -> None:
        self._samples = np.empty(0, np.int16)

    def switches(self, frame: Bytes) -> bool:
        """Whether brightness or contrast leapt, over most of the picture, since the last call."""
        down, across = (side // _SAMPLES_A_SIDE or 1 for side in frame.shape[:2])
        grid = frame[down // 2 :: down, across // 2 :: across]
        before, after = self._samples, grid.astype(np.int16)
        self._samples = after
        if before.shape != after.shape:
            return False
        change = after - before
        if 2 * np.count_nonzero(abs(change) >= _NOTICEABLE_LEVELS) < change.size:
            return False
        explained = change.mean() ** 2 + (after.std() - before.std()) ** 2
        whole = np.square(change, dtype=float).mean()
        return bool(explained >= max(_SUDDEN_LEVELS**2, _LEAST_SHARE_EXPLAINED * whole))
