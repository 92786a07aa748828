"""Finds events in a log, a few at a time, so that its writer is never kept waiting."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

import msgspec

from posecue.errors import LogError
from posecue.events import Event
from posecue.log.database import connect, first_logged_since, is_blank, number
from posecue.names import printable_path

_BUSY_SECONDS = 10.0
_POSITIONS_AT_ONCE = 1000
_LISTED = "SELECT value FROM json_each(?)"
_ZONES = "SELECT value FROM json_each(body, '$.zones')"
_ALL_NAMES = "lower(source || ' ' || action || ' ' || json_extract(body, '$.zones'))"


@dataclass(frozen=True)
class Query:
    """An empty list of names allows any."""

    sources: Sequence[str] = ()
    actions: Sequence[str] = ()
    zones: Sequence[str] = ()
    types: Sequence[str] = ()
    words: Sequence[str] = ()  # each is part of the name of the source, the action or a zone
    since: float | None = None
    until: float | None = None
    # Positions.
    after: int = 0
    before: int | None = None
    newest_first: bool = False


def search_file(path: Path, query: Query) -> Iterator[Event]:
    """`watch` may be writing the file."""
    try:
        with closing(connect(path, _BUSY_SECONDS)) as database:
            yield from search(lambda: nullcontext(database), query)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise LogError(f"{printable_path(path)}: cannot read the log: {error}") from None


def search(
    borrow: Callable[[], AbstractContextManager[sqlite3.Connection]], query: Query
) -> Iterator[Event]:
    with borrow() as database:
        if is_blank(database):
            return
        last = number(database, "SELECT max(position) FROM events") or 0
        if query.since is None:
            first = number(database, "SELECT min(position) FROM events")
        else:
            first = first_logged_since(database, query.since)
    last = last if query.before is None else min(last, query.before - 1)
    conditions, values = _conditions(query)
    sql = f"SELECT body FROM events WHERE position BETWEEN ? AND ? {conditions} ORDER BY position"
    order = -1 if query.newest_first else 1
    lows = range(max(first or last + 1, query.after + 1), last + 1, _POSITIONS_AT_ONCE)
    for low in lows[::order]:
        with borrow() as database:
            high = min(low + _POSITIONS_AT_ONCE - 1, last)
            rows = database.execute(sql, (low, high, *values)).fetchall()
        yield from (msgspec.json.decode(body, type=Event) for (body,) in rows[::order])


def _conditions(query: Query) -> tuple[str, list[object]]:
    lists = {
        f"source IN ({_LISTED})": query.sources,
        f"action IN ({_LISTED})": query.actions,
        f"NOT EXISTS ({_LISTED} WHERE NOT instr({_ALL_NAMES}, lower(value)))": query.words,
        f"type IN ({_LISTED})": query.types,
        f"EXISTS ({_ZONES} WHERE value IN ({_LISTED}))": query.zones,
    }
    times = {"time >= ?": query.since, "time <= ?": query.until}
    chosen: dict[str, object] = {
        **{sql: _json_list(names) for sql, names in lists.items() if names},
        **{sql: time for sql, time in times.items() if time is not None},
    }
    return "".join(f" AND {sql}" for sql in chosen), list(chosen.values())


def _json_list(names: Sequence[str]) -> str:
    return msgspec.json.encode([printable_path(name) for name in names]).decode()
