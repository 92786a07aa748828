"""Writes snapshots and clips in the background, and keeps them under a size."""

import logging
import os
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from posecue.errors import PosecueError, cause_of
from posecue.events import Event
from posecue.names import file_name

Writer = Callable[[Path], object]

WRITING_SECONDS = 3.0
MOST_WAITING = 64
_DRAFT = ".draft-"
# Nothing else in the folder is ever counted or removed.
_OURS = re.compile(rf"(?:{_DRAFT})?\d{{8}}-\d{{6}}-.+-(?P<id>[0-9A-Z]{{26}})\.(?:jpg|mp4|mkv)")

_log = logging.getLogger(__name__)


class EvidenceFolder:
    """A folder for each camera. When they are full, the oldest files go."""

    def __init__(self, folder: Path, most_bytes: float) -> None:
        self.folder = folder.absolute()
        self._most_bytes = most_bytes
        self._error = ""
        self._files: deque[tuple[str, int]] | None = None
        self._bytes = 0
        self._busy_since: float | None = None
        self._jobs: SimpleQueue[tuple[Path, Writer, Future[str | None]] | None] = SimpleQueue()
        # A daemon, because a network drive can hang for ever.
        threading.Thread(target=self._work, name="evidence", daemon=True).start()

    @property
    def error(self) -> str:
        """Why the last file was not saved, if it was not."""
        return "the disk does not keep up" if self._is_overloaded() else self._error

    def save(self, event: Event, suffix: str, write: Writer) -> Future[str | None]:
        """Gives the file's path once it is whole, or None."""
        saved: Future[str | None] = Future()
        if self._is_overloaded():
            saved.set_result(None)
        else:
            moment = time.strftime("%Y%m%d-%H%M%S", time.localtime(event.start))
            name = f"{moment}-{file_name(event.action)}-{event.id}{suffix}"
            self._jobs.put((self.folder / file_name(event.source) / name, write, saved))
        return saved

    def close(self) -> None:
        self._jobs.put(None)

    def _is_overloaded(self) -> bool:
        since = self._busy_since
        is_stuck = since is not None and time.monotonic() > since + WRITING_SECONDS
        return is_stuck or self._jobs.qsize() >= MOST_WAITING

    def _work(self) -> None:
        self._attempt(self._stock)
        for path, write, saved in iter(self._jobs.get, None):
            is_saved = self._attempt(partial(self._write, path, write))
            saved.set_result(str(path) if is_saved else None)
            del write  # It holds a picture or a whole clip.

    def _attempt(self, work: Callable[[], object]) -> bool:
        self._busy_since, error_before = time.monotonic(), self._error
        try:
            work()
            self._error = ""
        except Exception as error:  # Whatever one file does, the next must be tried.
            self._error = cause_of(error)
            if self._error != error_before:
                _log.warning("cannot save a snapshot or clip: %s", self._error)
        self._busy_since = None
        return not self._error

    def _write(self, path: Path, write: Writer) -> None:
        files = self._stock()
        path.parent.mkdir(0o700, exist_ok=True)
        draft = path.with_name(_DRAFT + path.name)
        try:
            write(draft)
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            if (size := draft.stat().st_size) > self._most_bytes:
                raise PosecueError("one file is larger than most_megabytes")
            while self._bytes + size > self._most_bytes:
                self._remove_oldest()
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        files.append((str(path), size))
        self._bytes += size

    def _remove_oldest(self) -> None:
        path, size = self._stock().popleft()
        self._bytes -= size
        try:
            Path(path).unlink(missing_ok=True)
        except OSError as error:
            _log.warning("cannot remove %s: %s", path, error.strerror)

    def _stock(self) -> deque[tuple[str, int]]:
        """The files and their sizes, oldest first. Drafts that a crash left are removed."""
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        if self._files is None:
            found = []
            for path in self.folder.glob("*/*"):
                if (ours := _OURS.fullmatch(path.name)) and path.name.startswith(_DRAFT):
                    path.unlink()
                elif ours:
                    found.append((ours["id"], str(path), path.stat().st_size))
            self._files = deque((path, size) for _, path, size in sorted(found))
            self._bytes = sum(size for _, size in self._files)
        return self._files
