"""The container of a model: an .npz file of named arrays and one JSON header, with no pickle."""

import io
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import Annotated, TypeVar

import msgspec
import numpy as np

from posecue.arrays import Floats
from posecue.errors import ModelError
from posecue.whole_files import draft_of

LARGEST_BYTES = 256 << 20
LARGEST_VALUE = 60_000.0  # what half precision holds

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]

DETECTOR_KIND, CLIP_KIND = "posecue detector", "posecue clip classifier"
_WRONG_KIND = {
    DETECTOR_KIND: "it is a detector's model; `posecue clips train` makes a clip model",
    CLIP_KIND: "it is a clip model, for `posecue clips classify` or a camera's `clip_model`",
}

_Header = TypeVar("_Header")
_HEADER = "header.json"
# zipfile unpacks the others whole, however little is asked for.
_BOUNDED_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class _Version(msgspec.Struct):
    kind: str
    version: int


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in file.infolist()) > LARGEST_BYTES:
            raise ModelError(f"it unpacks to more than {LARGEST_BYTES >> 20} MB")
        self._file = file
        self._header = self._read(_HEADER)

    def typed_header(self, header_type: type[_Header], kind: str, newest_version: int) -> _Header:
        try:
            own = msgspec.json.decode(self._header, type=_Version)
            if own.kind != kind:
                raise ModelError(_WRONG_KIND.get(own.kind, "it is of an unknown kind"))
            if not 1 <= own.version <= newest_version:
                raise ModelError(
                    f"its format is version {own.version}, which needs a newer posecue"
                )
            return msgspec.json.decode(self._header, type=header_type)
        except msgspec.DecodeError as error:
            # The message may quote a key, with whatever that holds.
            raise ModelError(str(error).encode("unicode_escape").decode()) from None

    def arrays(self, prefix: str, layout: Mapping[str, tuple[int, ...]]) -> dict[str, Floats]:
        return {name: self._array(f"{prefix}/{name}", axes) for name, axes in layout.items()}

    def _array(self, name: str, axes: tuple[int, ...]) -> Floats:
        # The array's own header is checked first, as NumPy would allocate whatever it claims.
        stream = io.BytesIO(self._read(f"{name}.npy"))
        np.lib.format.read_magic(stream)
        shape, is_transposed, dtype = np.lib.format.read_array_header_1_0(stream)
        if shape != axes or is_transposed or dtype.kind != "f":
            raise ModelError(f"{name} has the wrong shape or type")
        array = np.frombuffer(stream.read(), dtype, math.prod(axes)).reshape(axes)
        if not (np.abs(array) <= LARGEST_VALUE).all():
            raise ModelError(f"{name} holds a value out of range")
        return array.astype(np.float32)

    def _read(self, name: str) -> bytes:
        """No more than the member claims to hold. Unasked, zipfile would unpack all there is."""
        member = self._file.getinfo(name)
        if member.compress_type not in _BOUNDED_COMPRESSIONS:
            raise ModelError(f"{name} is compressed in a way that .npz files are not")
        with self._file.open(member) as stream:
            return stream.read(member.file_size)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Turns whatever is wrong with the file, here or in the caller's block, into a ModelError."""
    try:
        if not (S_ISREG(mode := path.stat().st_mode) or S_ISDIR(mode)):
            raise ModelError("it is a pipe or a device, not a file")
        with zipfile.ZipFile(path) as file:
            yield Archive(file)
    except ModelError as error:
        raise ModelError(f"{path}: cannot use this model: {error}") from None
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror}") from None
    except Exception:  # zipfile and NumPy's parser raise a dozen kinds, MemoryError among them.
        raise ModelError(f"{path}: not a posecue model, or damaged") from None


def arrays_of(prefix: str, holder: object) -> dict[str, Floats]:
    """An object's public arrays, by their names in a file."""
    return {
        f"{prefix}/{name}": value
        for name, value in vars(holder).items()
        if isinstance(value, np.ndarray) and not name.startswith("_")
    }


def write_archive(path: Path, header: msgspec.Struct, arrays: Mapping[str, Floats]) -> None:
    members = {_HEADER: msgspec.json.encode(header)}
    members |= {f"{name}.npy": _npy(array) for name, array in arrays.items()}
    if sum(map(len, members.values())) > LARGEST_BYTES:
        raise ModelError(f"{path}: the model would be over {LARGEST_BYTES >> 20} MB")
    try:
        with draft_of(path) as draft, zipfile.ZipFile(draft, "w") as file:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date, so equal models are equal files.
                file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    except OSError as error:
        raise ModelError(f"{path}: cannot write the model: {error.strerror}") from None


def _npy(array: Floats) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.ascontiguousarray(array))
    return stream.getvalue()
