"""Events as CSV."""

import csv
from collections.abc import Iterable
from datetime import datetime
from typing import TextIO

from posecue.events import Event
from posecue.names import spreadsheet_cell

_COLUMNS = (
    *("position", "type", "id", "source", "action", "score", "start", "time", "seconds"),
    *("zones", "x0", "y0", "x1", "y1", "interrupted", "snapshot", "clip"),
)


def write_csv(events: Iterable[Event], file: TextIO) -> None:
    """Times are local, with their offset."""
    writer = csv.writer(file)
    writer.writerow(_COLUMNS)
    for event in events:
        row = (
            *(event.position, event.type, event.id, event.source, event.action, event.score),
            *(_local(event.start), _local(event.time), round(event.time - event.start, 3)),
            *(
                ", ".join(event.zones),
                *event.box,
                int(event.interrupted),
                event.snapshot,
                event.clip,
            ),
        )
        writer.writerow(spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row)


def _local(time: float) -> str:
    return datetime.fromtimestamp(time).astimezone().isoformat(timespec="milliseconds")
