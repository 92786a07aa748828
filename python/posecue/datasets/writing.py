"""Writes a data set as posecue.json."""

import os
from pathlib import Path

import msgspec
import numpy as np

from posecue.datasets.drafts import Size
from posecue.datasets.footage import stored_size
from posecue.datasets.joints import JOINT_NAMES
from posecue.datasets.labels import Dataset, Keyframe, LabelledVideo
from posecue.datasets.problems import DataError
from posecue.datasets.schema import (
    FILE_NAME,
    ActionEntry,
    KeyframeEntry,
    Manifest,
    PerformanceEntry,
    VideoEntry,
)
from posecue.events import Box
from posecue.video import read_file
from posecue.video.paths import StrPath
from posecue.whole_files import draft_of

_PIXEL_DECIMALS = 2


def write_dataset(dataset: Dataset, path: StrPath) -> Path:
    """Writes a .json file, or posecue.json in a folder, and returns it. No video is copied."""
    file = Path(path) if Path(path).suffix.lower() == ".json" else Path(path, FILE_NAME)
    manifest = Manifest(
        {name: ActionEntry(own.repeats, own.mirror) for name, own in dataset.actions.items()},
        weak_objects=sorted(dataset.weak_objects),
        one_camera=dataset.one_camera,
        videos=[_video(video, file.parent) for video in dataset.videos],
    )
    try:
        text = msgspec.json.format(msgspec.json.encode(manifest, enc_hook=float)) + b"\n"
        file.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(file) as draft:
            draft.write_bytes(text)
    except (OSError, UnicodeError) as error:
        raise DataError(f"{file}: cannot write: {error}") from None
    return file


def _video(video: LabelledVideo, folder: Path) -> VideoEntry:
    size = stored_size(next(read_file(video.path)))
    performances = [
        PerformanceEntry(
            own.action, seconds=own.span, keyframes=[_keyframe(key, size) for key in own.keyframes]
        )
        for own in video.performances
    ]
    # ".." leads out of the real folder, not out of a link to it.
    path = os.path.relpath(video.path.parent.resolve() / video.path.name, folder.resolve())
    return VideoEntry(
        Path(path).as_posix(), video.person, seconds=video.extent, performances=performances
    )


def _keyframe(keyframe: Keyframe, size: Size) -> KeyframeEntry:
    entry = KeyframeEntry(
        time=keyframe.time,
        box=None if keyframe.box is None else _box(keyframe.box, size),
        objects={name: _box(box, size) for name, box in keyframe.objects.items()},
    )
    if keyframe.joints is not None:
        points = np.round(keyframe.joints * size, _PIXEL_DECIMALS)
        for name, (x, y) in zip(JOINT_NAMES, points, strict=True):
            entry.joints[name] = None if np.isnan(x + y) else (x, y)
    return entry


def _box(box: Box, size: Size) -> Box:
    x0, y0, x1, y1 = np.round(np.multiply(box, size * 2), _PIXEL_DECIMALS)
    return x0, y0, x1, y1
