"""The work of `posecue events`."""

import os
import sys
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Literal

import msgspec

from posecue.cli.output import print_logged, report
from posecue.cli.settings import settings_of
from posecue.errors import LogError, UsageError
from posecue.events import json_schema
from posecue.log import Query, search_file
from posecue.log.spreadsheet import write_csv
from posecue.messaging.endpoints import check_endpoint
from posecue.names import printable_path
from posecue.redaction import hide_secrets


def existing_log(config_path: Path | None, endpoint: str | None, log: Path | None) -> Path:
    if endpoint and "://" not in endpoint:
        raise UsageError("a log file goes after --log, and a config file after --config")
    config = settings_of(config_path, publish=endpoint, log=log, only=("publish", "log"))
    check_endpoint(config.publish)
    if (path := config.log_path) is None:
        raise LogError("with these settings, `watch` keeps no log on disk")
    if not os.access(path, os.F_OK):
        others = ", ".join(printable_path(other) for other in sorted(path.parent.glob("*.sqlite")))
        hint = f"; --log can name one of {others}" if others and not log else ""
        raise LogError(f"there is no log at {hide_secrets(printable_path(path))}{hint}")
    return path


def print_events(
    path: Path, query: Query, last: int | None, form: Literal["text", "json", "csv"]
) -> None:
    if last:
        # Only positions are kept on the way back, as `last` events may not fit in memory.
        newest = islice(search_file(path, replace(query, newest_first=True)), last)
        positions = [event.position or 0 for event in newest] or [0]
        query = replace(query, after=positions[-1] - 1, before=positions[0] + 1)
    events = search_file(path, query)
    if form == "csv":
        # Without the byte-order mark, Excel garbles every name that is not ASCII.
        with open(
            sys.stdout.fileno(), "w", encoding="utf-8-sig", newline="", closefd=False
        ) as file:
            return write_csv(events, file)
    if first := next(events, None):
        print_logged(chain([first], events), form == "json")
    elif form == "text":
        report("no event found")


def print_schema() -> None:
    print(msgspec.json.format(msgspec.json.encode(json_schema())).decode(), flush=True)
