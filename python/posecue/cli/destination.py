"""Writes a picture or a report, replacing nothing but an earlier one."""

from collections.abc import Iterable
from pathlib import Path

from posecue.errors import PosecueError, UsageError
from posecue.inspection.figures import MARK
from posecue.names import printable_path
from posecue.video.paths import StrPath, path_exists
from posecue.whole_files import draft_of

_MARKED_BYTES = 512


class Destination:
    """Checks the path when it is made, so that a mistake shows before the long work."""

    def __init__(self, path: Path, suffix: str, inputs: Iterable[StrPath | None]) -> None:
        self._path = path
        self.name = printable_path(path)
        if path.suffix.lower() != suffix:
            raise UsageError(f"{self.name}: the name must end in {suffix}")
        if not (path_exists(path.parent) and path.parent.is_dir()):
            raise UsageError(f"{self.name}: no such folder")
        if not path_exists(path):
            return
        if any(other and path_exists(other) and path.samefile(other) for other in inputs):
            raise UsageError(f"{self.name} is an input; write to another file")
        if not self._is_replaceable():
            raise UsageError(f"{self.name} exists and posecue did not make it; choose another name")

    def write(self, content: bytes) -> None:
        """The file appears only when whole."""
        try:
            with draft_of(self._path) as draft:
                draft.write_bytes(content)
        except OSError as error:
            raise PosecueError(f"{self.name}: cannot write: {error.strerror}") from None

    def _is_replaceable(self) -> bool:
        if not self._path.is_file():
            return False
        try:
            with self._path.open("rb") as file:
                start = file.read(_MARKED_BYTES)
        except OSError:
            return False
        return not start or MARK.encode() in start
