"""One writer's hold on a log's file."""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from posecue.errors import LogError
from posecue.log.database import connect, create_tables, is_blank
from posecue.names import printable_path

FAILURES = (sqlite3.Error, OSError, LogError)
# Publishing waits this long for another program that is reading the file.
_BUSY_SECONDS = 0.2


class Store:
    """Opens the file when it is needed, and afresh after a failure. No path means memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._claim: int | None = None
        self._database: sqlite3.Connection | None = None

    @contextmanager
    def borrow(self) -> Iterator[sqlite3.Connection]:
        """For one thread at a time. Raises one of FAILURES."""
        with self._lock:
            try:
                yield self._database or self._open()
            except FAILURES:
                if self.path:
                    self._disconnect()
                raise

    def close(self) -> None:
        with self._lock:
            self._disconnect()
            if self._claim is not None:
                os.close(self._claim)
                self._claim = None

    def _open(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._take_claim(self.path)
            if not self.path.exists():
                self.path.touch(0o600)
        self._database = connect(self.path, _BUSY_SECONDS)
        if is_blank(self._database):
            create_tables(self._database)
        return self._database

    def _take_claim(self, path: Path) -> None:
        if self._claim is None:
            self._claim = os.open(f"{path.resolve()}.lock", os.O_RDONLY | os.O_CREAT, 0o600)
        try:
            fcntl.flock(self._claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise LogError(
                f"another posecue watch is running with the log {printable_path(path)}; "
                "give this one an endpoint and a log of its own"
            ) from None

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None
