"""Pickles a worker's findings, which are many small arrays, in a third of the usual time."""

import io
import pickle
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np


def packed(value: object) -> bytes:
    """For `pickle.loads`. Arrays come back read-only, and dataclasses through their `__init__`."""
    file = io.BytesIO()
    _Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        if kind is np.ndarray:
            return kind, (value.shape, value.dtype, value.tobytes())
        if names := _field_names(kind):
            return kind, tuple([getattr(value, name) for name in names])
        return NotImplemented


@cache
def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)] if is_dataclass(kind) else []
