"""The lists of clips in the data folder."""

import json
from pathlib import Path
from typing import Any

from posecue.errors import UsageError

Row = dict[str, Any]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows_of_set(data: Path, name: str) -> list[Row]:
    path = data / "clips.jsonl"
    rows = [row for row in read_rows(path) if row["set"] == name]
    if not rows:
        raise UsageError(f"{path} lists no {name} clips")
    return rows
