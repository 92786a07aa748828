"""The log's file: where it lies, what it holds, and how it is opened."""

import sqlite3
from pathlib import Path

from platformdirs import user_data_path

from posecue.errors import LogError
from posecue.names import file_name, printable_path

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"pcue")
_HOST_ALIASES = {"*": "0.0.0.0", "localhost": "127.0.0.1"}

# AUTOINCREMENT remembers the newest position after retention has removed its row.
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE events (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    logged REAL NOT NULL,
    time REAL NOT NULL,
    type TEXT NOT NULL,
    source TEXT NOT NULL,
    action TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX events_by_logged ON events (logged);
CREATE TABLE open_events (body TEXT NOT NULL);
CREATE TABLE runs (id TEXT NOT NULL UNIQUE, began REAL NOT NULL, position INTEGER NOT NULL);
COMMIT;
"""


def default_log_path(endpoint: str) -> Path:
    """In the user's data folder, one for each publishing endpoint."""
    scheme, _, place = endpoint.partition("://")
    if scheme == "ipc":
        place = place if place.startswith("@") else str(Path(place).absolute())
    else:
        host, _, port = place.rpartition(":")
        place = f"{_HOST_ALIASES.get(host, host)}-{port}"
    return user_data_path("posecue") / f"events-{file_name(place)}.sqlite"


def connect(path: Path | None, busy_seconds: float) -> sqlite3.Connection:
    """To a file that exists, or to memory. Raises LogError if the file is not one of ours."""
    address = f"{path.absolute().as_uri()}?mode=rw" if path else ":memory:"
    database = sqlite3.connect(address, busy_seconds, uri=True, check_same_thread=False)
    try:
        if not is_blank(database):
            _check_format(database, printable_path(path or ""))
        # Unlike a write-ahead log, this needs no free space to be read.
        database.execute("PRAGMA journal_mode = PERSIST")
        # Or a power cut could take back a position that subscribers have seen.
        database.execute("PRAGMA synchronous = FULL")
    except BaseException:
        database.close()
        raise
    return database


def is_blank(database: sqlite3.Connection) -> bool:
    return not number(database, "SELECT count(*) FROM sqlite_schema")


def create_tables(database: sqlite3.Connection) -> None:
    database.executescript(_SCHEMA)


def number(database: sqlite3.Connection, query: str, *values: object) -> int | None:
    """The one value that a query gives, if any."""
    return next((row[0] for row in database.execute(query, values).fetchall()), None)


def first_logged_since(database: sqlite3.Connection, time: float) -> int | None:
    query = "SELECT min(position) FROM events INDEXED BY events_by_logged WHERE logged >= ?"
    return number(database, query, time)


def _check_format(database: sqlite3.Connection, name: str) -> None:
    if number(database, "PRAGMA application_id") != _APPLICATION_ID:
        raise LogError(f"{name} is a database, but not a posecue event log")
    if (version := number(database, "PRAGMA user_version")) != VERSION:
        raise LogError(f"{name} is a version {version} log, which needs a newer posecue")
