"""The cutting planes found so far, and the structural SVM on them."""

import errno
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from posecue import _core
from posecue.arrays import Bytes, Floats, Integers
from posecue.training.rows import RowLayout

BACKGROUND = -1
_MOST_BYTES = 1600 << 20
_RESERVE = 0.15
_TOLERANCE = 0.05
_MOST_PASSES = 60


@dataclass(frozen=True)
class Planes:
    """Examples, each a run of outputs that begins with the true one."""

    template: Integers  # for each output; BACKGROUND has no row
    loss: Floats
    cost: Floats  # the example's, at its true output, and 0 at the others
    rows: Bytes


class PlaneCache:
    """Rows lie in a file in `folder`, so that a run can be taken up where it last saved."""

    def __init__(self, layout: RowLayout, folder: Path) -> None:
        self._layout = layout
        self._path = folder / "rows"
        shape = (_MOST_BYTES // layout.size, layout.size)
        # A mapped file that outgrows its disk kills the process, with no error to catch.
        taken = self._path.stat().st_blocks * 512 if self._path.exists() else 0
        if shutil.disk_usage(folder).free + taken < _MOST_BYTES:
            raise OSError(errno.ENOSPC, f"it needs {_MOST_BYTES / 1e9:.1f} GB of free space")
        # The file is sparse: rows that are never written take neither disk nor memory.
        self._rows: Bytes = np.memmap(
            self._path, np.uint8, "r+" if self._path.exists() else "w+", shape=shape
        )
        self._free = list(range(len(self._rows) - 1, -1, -1))
        self._outputs = np.zeros(0, _core.SVM_OUTPUT)
        self._is_true = np.zeros(0, bool)
        self._idle = np.zeros(0, int)
        self._added: list[np.ndarray] = []

    def state(self) -> dict[str, Any]:
        self._merge()
        return {
            "outputs": self._outputs,
            "is_true": self._is_true,
            "idle": self._idle,
            "free": self._free,
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        self._outputs, self._is_true, self._idle = state["outputs"], state["is_true"], state["idle"]
        self._free = state["free"].tolist()

    def detach(self) -> None:
        """From here on the file stays as it is, and so the last saved state stays good."""
        self._rows = np.memmap(self._path, np.uint8, "c", shape=self._rows.shape)

    def add(self, planes: Planes) -> None:
        """A full cache takes nothing until the next solve has made room."""
        if len(planes.rows) > len(self._free):
            return
        outputs = np.zeros(len(planes.template), _core.SVM_OUTPUT)
        has_row = planes.template != BACKGROUND
        slots = [self._free.pop() for _ in planes.rows]
        self._rows[slots] = planes.rows
        outputs["row"] = BACKGROUND
        outputs["row"][has_row] = slots
        outputs["shape"], outputs["motion"] = self._layout.blocks(planes.template * has_row)
        outputs["loss"], outputs["alpha"] = planes.loss, planes.cost
        self._added.append(outputs)

    def rows_by_template(self, most: int = 300) -> list[Bytes]:
        """The newest rows of each unmirrored template."""
        self._merge()
        outputs = self._outputs[self._outputs["row"] >= 0]
        blocks = range(self._layout.poses * self._layout.motions)
        return [self._rows[outputs["row"][outputs["motion"] == block][-most:]] for block in blocks]

    def solve(self, seed: int) -> tuple[Floats, Floats]:
        """Returns the shape and motion weights, and drops the planes that no longer matter."""
        self._merge()
        layout = self._layout
        starts = np.append(np.flatnonzero(self._is_true), len(self._outputs)).astype(np.int32)
        shape, motion, _, _ = _core.solve_svm(
            self._rows,
            layout.split,
            layout.scale,
            layout.centre,
            self._outputs,
            starts,
            shapes=layout.poses,
            motions=layout.poses * layout.motions,
            tolerance=_TOLERANCE,
            most_passes=_MOST_PASSES,
            seed=seed,
        )
        self._idle = np.where(self._outputs["alpha"] > 0, 0, self._idle + 1)
        self._evict()
        return shape, motion

    def _merge(self) -> None:
        fresh = np.concatenate([self._outputs[:0], *self._added])
        self._added.clear()
        self._outputs = np.concatenate([self._outputs, fresh])
        self._is_true = np.concatenate([self._is_true, fresh["alpha"] > 0])
        self._idle = np.concatenate([self._idle, np.zeros(len(fresh), int)])

    def _evict(self) -> None:
        """Once the cache is nearly full, frees a part of it: the examples idle longest go first."""
        if len(self._free) > _RESERVE * len(self._rows):
            return
        has_row = self._outputs["row"] >= 0
        example = np.cumsum(self._is_true) - 1
        idle = np.minimum.reduceat(
            np.where(self._is_true, np.inf, self._idle), np.flatnonzero(self._is_true)
        )
        order = np.argsort(-idle, kind="stable")
        freed = np.bincount(example, has_row)[order].cumsum()
        keep = ~np.isin(example, order[: freed.searchsorted(_RESERVE * len(self._rows)) + 1])
        self._free += self._outputs["row"][has_row & ~keep].tolist()
        self._outputs, self._is_true = self._outputs[keep], self._is_true[keep]
        self._idle = self._idle[keep]
