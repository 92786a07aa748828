"""Pickles jobs and results for another process. Small arrays take a third of the usual time."""

import io
import pickle
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from posecue.model import Model


def packed(value: object) -> bytes:
    """For `pickle.loads`. Dataclasses leave what they have cached behind."""
    file = io.BytesIO()
    _Pickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        if kind is np.ndarray and value.flags.c_contiguous and not value.dtype.hasobject:
            return kind, (value.shape, value.dtype, bytearray(value.tobytes()))
        if kind is Model and value is Model.bundled():
            return Model.bundled, ()
        if names := _field_names(kind):
            return kind, tuple([getattr(value, name) for name in names])
        if isinstance(value, Path):  # A worker has a current folder of its own.
            return Path, (str(value.absolute()),)
        return super().reducer_override(value)


@cache
def _field_names(kind: type) -> list[str]:
    """Of a dataclass that can be made again from its fields in order."""
    own = fields(kind) if is_dataclass(kind) else ()
    return [field.name for field in own] if all(f.init and not f.kw_only for f in own) else []
