"""Loads the core and the model, turning what can go wrong into errors of one line."""

import os
from typing import TYPE_CHECKING

from posecue.errors import UsageError

if TYPE_CHECKING:
    from posecue.model import Model


def use_one_blas_thread() -> None:
    """Call it before NumPy is imported, whose idle threads would spin on cores that others need."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def simd_target() -> str:
    """The name of the instruction set that the core uses."""
    from posecue import _core

    try:
        return _core.simd_target()
    except ValueError as error:
        raise UsageError(str(error)) from None


def load_model(path: str | None, size: int | None = None, steadies: bool = True) -> "Model":
    """The model at this path, or else the bundled one, on a core that is ready to run it."""
    from posecue.model import Model

    simd_target()
    return Model.named(path, size, steadies)
