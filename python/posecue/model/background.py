"""What the cells of ordinary video look like."""

from dataclasses import dataclass

import numpy as np

from posecue._core import MOTION_CHANNELS, SHAPE_CHANNELS
from posecue.arrays import Floats
from posecue.model.geometry import Geometry

CHANNELS = SHAPE_CHANNELS + MOTION_CHANNELS


@dataclass(frozen=True, eq=False)
class Background:
    """Shape channels, then motion channels. The statistics are the same all over a picture."""

    mean: Floats
    # [dy, dx + root_width - 1, channel of a cell, channel of the cell that far from it]
    covariance: Floats

    @staticmethod
    def layout(geometry: Geometry) -> dict[str, tuple[int, ...]]:
        offsets = (geometry.root_height, 2 * geometry.root_width - 1)
        return {"mean": (CHANNELS,), "covariance": (*offsets, CHANNELS, CHANNELS)}

    def window_covariance(self) -> Floats:
        """The covariance of a root's window, flattened as [y, x, channel]."""
        height, width = len(self.covariance), (self.covariance.shape[1] + 1) // 2
        upward = self.covariance[:0:-1, ::-1].swapaxes(2, 3)
        table = np.concatenate([upward, self.covariance])
        y, x = np.divmod(np.arange(height * width), width)
        blocks = table[y - y[:, None] + height - 1, x - x[:, None] + width - 1]
        return blocks.swapaxes(1, 2).reshape(len(y) * CHANNELS, -1)
