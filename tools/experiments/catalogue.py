"""The lists of clips in the data folder."""

import json
import shutil
from pathlib import Path
from typing import Any

from posecue.datasets import Dataset, read_dataset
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


def bare_folders(data: Path, rows: list[Row], top: Path) -> Dataset:
    """A folder of links for each class, so that training is told nothing else."""
    if top.exists():
        shutil.rmtree(top)
    for row in rows:
        video = (data / row["video"]).resolve()
        link = top / row["label"] / video.name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(video)
    return read_dataset(top)
