"""Writes mirrored, rescaled and shaken copies of clips, each set with its own clips.jsonl."""

import json
import zlib
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.execution import each
from posecue.video import read_file
from posecue.video.writing import write_video

from .catalogue import Row, read_rows
from .choices import add_data, add_only, chosen
from .workbench import Workbench

Change = Callable[[Row, float], Floats]
"""The affine map of a clip's pixels at a time."""

_LINES = 360  # at most; the detector works at fewer
# Across and down in widths, and the roll in degrees. The shake is a root mean square.
_SHAKE, _PAN, _PAN_SECONDS = np.array([0.005, 0.005, 0.3]), np.array([0.05, 0.015, 0]), 10
_SHAKE_HERTZ = np.array([[0.9], [1.7], [2.9], [4.3]])


def _zoomed(across: float, down: float, row: Row, time: float) -> Floats:
    width, height = row["size"]
    return np.array([[across, 0, (1 - across) * width / 2], [0, down, (1 - down) * height / 2]])


def _shaken(row: Row, time: float) -> Floats:
    turns = np.random.default_rng(zlib.crc32(row["video"].encode())).random((5, 3))
    shake = np.sin(2 * np.pi * (_SHAKE_HERTZ * time + turns[1:])).sum(axis=0) / np.sqrt(2)
    *shift, roll = _SHAKE * shake + _PAN * np.sin(2 * np.pi * (time / _PAN_SECONDS + turns[0]))
    width, height = row["size"]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), roll, 1.06)
    matrix[:, 2] += np.multiply(shift, width)
    return matrix


# With what fills the frame beyond the picture. Under a moving camera no edge may stand still.
_CHANGES: dict[str, tuple[Change, int]] = {
    "mirrored": (partial(_zoomed, -1, 1), cv2.BORDER_CONSTANT),
    "smaller": (partial(_zoomed, 0.75, 0.75), cv2.BORDER_CONSTANT),
    "shaken": (_shaken, cv2.BORDER_REPLICATE),
}


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, "clips.jsonl")
    add_only(parser, f"changes: {', '.join(_CHANGES)}")
    parser.add_argument("--split", default="test")


def run(arguments: Namespace, bench: Workbench) -> None:
    rows = [r for r in read_rows(arguments.data / "clips.jsonl") if r["split"] == arguments.split]
    for name in chosen(arguments.only, _CHANGES):
        folder = arguments.work / name
        list(each(partial(_copy, arguments.data, folder, *_CHANGES[name]), rows))
        (folder / "clips.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        print(folder / "clips.jsonl")


def _copy(data: Path, folder: Path, change: Change, border: int, row: Row) -> None:
    source, copy = data / row["video"], folder / row["video"]
    copy.parent.mkdir(parents=True, exist_ok=True)
    shrink = min(_LINES / min(row["size"]), 1)

    def changed(picture: Bytes, time: float) -> Bytes:
        picture = cv2.warpAffine(
            picture, change(row, time), row["size"], borderMode=border, borderValue=(90, 90, 90)
        )
        return cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)

    write_video(
        copy, ((frame.time, changed(frame.bgr(), frame.time)) for frame in read_file(source))
    )
    if (poses := source.with_suffix(".pose.json")).exists():
        table = np.array(json.loads(poses.read_text()), float).reshape(-1, 52)
        for line in table:
            matrix, joints = change(row, line[0] / row["fps"]), line[1:].reshape(17, 3)
            joints[:, :2] = joints[:, :2] @ matrix[:, :2].T + matrix[:, 2]
        copy.with_suffix(".pose.json").write_text(json.dumps(table.tolist()))
