"""Writes mirrored and rescaled copies of the `test` clips, each set with its own clips.jsonl."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Bytes
from posecue.training.parallel import each
from posecue.video import read_file
from posecue.video.writing import write_video

from .catalogue import Row, read_rows
from .choices import add_data
from .workbench import Workbench


@dataclass(frozen=True)
class _Change:
    mirror: bool
    zoom: float  # of the picture within a frame that keeps its size

    def matrix(self, width: int, height: int) -> np.ndarray:
        across = -self.zoom if self.mirror else self.zoom
        return np.array(
            [[across, 0, (1 - across) * width / 2], [0, self.zoom, (1 - self.zoom) * height / 2]]
        )


_CHANGES = {"mirrored": _Change(True, 1), "smaller": _Change(False, 0.75)}
_LINES = 360  # at most; the detector works at fewer


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")


def run(arguments: Namespace, bench: Workbench) -> None:
    rows = [row for row in read_rows(arguments.data / "clips.jsonl") if row["split"] == "test"]
    for name, change in _CHANGES.items():
        folder = arguments.work / name
        list(each(partial(_copy, arguments.data, folder, change), rows))
        (folder / "clips.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        print(folder / "clips.jsonl")


def _copy(data: Path, folder: Path, change: _Change, row: Row) -> None:
    source, copy = data / row["video"], folder / row["video"]
    copy.parent.mkdir(parents=True, exist_ok=True)
    matrix, shrink = change.matrix(*row["size"]), min(_LINES / min(row["size"]), 1)

    def changed(picture: Bytes) -> Bytes:
        picture = cv2.warpAffine(picture, matrix, row["size"], borderValue=(90, 90, 90))
        return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)

    write_video(copy, ((frame.time, changed(frame.bgr())) for frame in read_file(source)))
    if (poses := source.with_suffix(".pose.json")).exists():
        table = np.array(json.loads(poses.read_text()), float).reshape(-1, 52)
        for joint in range(1, 52, 3):
            table[:, joint : joint + 2] = table[:, joint : joint + 2] @ matrix[:, :2] + matrix[:, 2]
        copy.with_suffix(".pose.json").write_text(json.dumps(table.tolist()))
