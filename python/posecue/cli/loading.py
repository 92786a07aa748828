"""Loads the core and the model, turning what can go wrong into errors of one line."""

from pathlib import Path
from typing import TYPE_CHECKING

from posecue.errors import ModelError, UsageError
from posecue.redaction import hide_secrets

if TYPE_CHECKING:
    from posecue.model import Model


def simd_target() -> str:
    """The name of the instruction set that the core uses."""
    from posecue import _core

    try:
        return _core.simd_target()
    except ValueError as error:
        raise UsageError(str(error)) from None


def load_model(path: str | None, size: int | None = None) -> "Model":
    """The model at this path, or else the bundled one, on a core that is ready to run it."""
    from posecue.model import Model
    from posecue.video.paths import path_exists, printable_path

    simd_target()
    if path is not None and not path_exists(path):
        raise ModelError(f"{hide_secrets(printable_path(path))}: no such model file")
    return Model.chosen(None if path is None else Model.load(Path(path)), size)
