"""Numbers a run's starts and ends, and keeps them."""

import logging
import os
import sqlite3
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple, Self, TypeVar

import msgspec
from msgspec.structs import replace

from posecue.errors import LogError, cause_of
from posecue.events import Event, Message, ended_unseen, new_event_id, to_json
from posecue.log.database import first_logged_since, number
from posecue.log.search import Query, search
from posecue.log.store import FAILURES, Store
from posecue.names import printable_path

MOST_UNWRITTEN = 20_000
_RETRY_SECONDS = 1.0
# How stale the end of an event may be after a crash, and how often an idle log is pruned.
_CHECKPOINT_SECONDS, _PRUNING_SECONDS = 5.0, 3600.0
_PRUNED_AT_ONCE = 2000

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Retention(msgspec.Struct, frozen=True, kw_only=True):
    """Events go when either limit is passed."""

    keep_days: Annotated[float, msgspec.Meta(gt=0)] = 90.0
    most_events: Annotated[int, msgspec.Meta(gt=0, le=10**12)] = 1_000_000


_IN_MEMORY = Retention(most_events=10_000)


class _Row(NamedTuple):
    position: int
    logged: float
    time: float
    type: str
    source: str
    action: str
    body: str


class EventLog:
    """One thread records, and any may read. With no path, recent events are kept in memory.

    What cannot be written waits in memory, and `error` says why.
    """

    def __init__(self, path: Path | None = None, retention: Retention | None = None) -> None:
        self.run = new_event_id()
        self.newest = 0
        self.error = ""
        self._retention = (retention or Retention()) if path else _IN_MEMORY
        self._store = Store(path)
        self._lock = threading.Lock()
        self._open: dict[str, Event] = {}
        self._unwritten: deque[_Row] = deque(maxlen=MOST_UNWRITTEN)
        self._attempted = self._write_due = -float("inf")
        self._has_rows = False
        self._clock_offset = time.time() - time.monotonic()
        try:
            self._resume()
        except BaseException:
            self._store.close()
            raise
        self._run_row = (self.run, time.time(), self.newest)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock, closing(self._store):
            if self._unwritten:
                self._write()
            if self._unwritten:
                _log.warning("%d events were published but not logged", len(self._unwritten))

    def interrupted(self) -> list[Event]:
        """Before anything is recorded: the ends that a killed run owes."""
        return list(map(ended_unseen, self._open.values()))

    def record(self, messages: Sequence[Message]) -> list[Message]:
        """The messages with their run and position, once their starts and ends are on disk."""
        with self._lock:
            numbered = [self._number(message) for message in messages]
            now = time.monotonic()
            if self.error:
                is_due = now >= self._attempted + _RETRY_SECONDS
            else:
                is_stale = bool(self._open) and now >= self._attempted + _CHECKPOINT_SECONDS
                is_due = bool(self._unwritten) or is_stale or now >= self._write_due
            if is_due:
                self._write()
        return numbered

    def search(self, query: Query) -> Iterator[Event]:
        return search(self._store.borrow, query)

    def position_after(self, run: str, position: int) -> int | None:
        """How far a reader of that run has come in this log, or None if it was another log's.

        A run that died with a full disk gave out positions that the next one gives out again.
        """
        if run in ("", self.run):
            return min(position, self.newest)
        with self._store.borrow() as database:
            if (row := number(database, "SELECT rowid FROM runs WHERE id = ?", run)) is None:
                return None
            query = "SELECT position FROM runs WHERE rowid > ? ORDER BY rowid LIMIT 1"
            resumed_at = number(database, query, row)
        return min(position, self._run_row[2] if resumed_at is None else resumed_at)

    def position_before(self, time: float) -> int:
        """The position before the first event that was logged from this time on."""
        with self._lock:
            unwritten = (row.position for row in self._unwritten if row.logged >= time)
            written = self._read(lambda database: first_logged_since(database, time), None)
            return (written or next(unwritten, self.newest + 1)) - 1

    def between(self, after: int, last: int, most: int) -> list[tuple[int, str]]:
        """The position and JSON of the first events in this range that are still kept."""
        query = "SELECT position, body FROM events WHERE position BETWEEN ? AND ?"
        with self._lock:
            written: list[tuple[int, str]] = self._read(
                lambda database: database.execute(
                    f"{query} ORDER BY position LIMIT ?", (after + 1, last, most)
                ).fetchall(),
                [],
            )
            unwritten = (
                (r.position, r.body) for r in self._unwritten if after < r.position <= last
            )
            return list(chain(written, unwritten))[:most]

    def _read(self, read: Callable[[sqlite3.Connection], T], otherwise: T) -> T:
        """Raises one of FAILURES, unless the log was never written and so has nothing to lose."""
        if not self._has_rows:
            return otherwise
        with self._store.borrow() as database:
            return read(database)

    def _resume(self) -> None:
        path = self._store.path
        try:
            with self._store.borrow() as database:
                self.newest = number(database, "SELECT seq FROM sqlite_sequence") or 0
                for (body,) in database.execute("SELECT body FROM open_events").fetchall():
                    event = msgspec.json.decode(body, type=Event)
                    self._open[event.id] = event
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            # Starting again from 1 would give two events one position.
            if path and os.access(path, os.F_OK) and path.stat().st_size:
                raise LogError(
                    f"{printable_path(path)}: cannot open the log: {cause_of(error)}; "
                    "move it away, or give another"
                ) from None
        self._has_rows = self.newest > 0

    def _number(self, message: Message) -> Message:
        if not isinstance(message, Event):
            return replace(message, run=self.run, position=self.newest)
        position = None if message.type == "update" else self.newest + 1
        event = replace(message, run=self.run, position=position)
        snapshot = self._open.pop(event.id, event).snapshot
        if event.type != "end":
            self._open[event.id] = replace(event, snapshot=snapshot)
        if position:
            self.newest, logged = position, max(time.time(), event.time)
            facts = event.time, event.type, event.source, event.action
            self._unwritten.append(_Row(position, logged, *facts, to_json(event).decode()))
        return event

    def _write(self) -> None:
        try:
            with self._store.borrow() as database, database:
                database.execute("INSERT OR IGNORE INTO runs VALUES (?, ?, ?)", self._run_row)
                database.executemany("INSERT INTO events VALUES (?,?,?,?,?,?,?)", self._unwritten)
                database.execute("DELETE FROM open_events")
                bodies = ([to_json(event).decode()] for event in self._open.values())
                database.executemany("INSERT INTO open_events VALUES (?)", bodies)
                is_pruned = self._prune(database)
        except FAILURES as error:
            if not self.error:
                _log.warning("cannot write the event log: %s; events go on", cause_of(error))
            self.error = cause_of(error)
        else:
            if self.error:
                _log.info("the event log is being written again")
            self._has_rows |= bool(self._unwritten)
            self._unwritten.clear()
            self.error = ""
            self._write_due = time.monotonic() + (_PRUNING_SECONDS if is_pruned else 0)
        self._attempted = time.monotonic()

    def _prune(self, database: sqlite3.Connection) -> bool:
        """Removes a bounded number of old events, and says whether that was all of them."""
        # A clock that leaps forwards by mistake must not age everything at once.
        now = min(time.time(), self._clock_offset + time.monotonic())
        oldest_time = now - 86400 * self._retention.keep_days
        most = _PRUNED_AT_ONCE + len(self._unwritten)
        removed = [
            database.execute(
                "DELETE FROM events WHERE position IN "
                f"(SELECT position FROM events WHERE {condition} LIMIT ?)",
                (limit, most),
            ).rowcount
            for condition, limit in (
                ("logged < ?", oldest_time),
                ("position <= ?", self.newest - self._retention.most_events),
            )
        ]
        if self._write_due < time.monotonic():
            # A run is needed for as long as the one after it is recent.
            database.execute(
                "DELETE FROM runs WHERE rowid < (SELECT max(rowid) FROM runs WHERE began < ?)",
                (oldest_time,),
            )
        return max(removed) < most
