"""Reads a folder of KTH videos, flat or in class folders, and its list of sequences."""

import re
from pathlib import Path
from typing import NoReturn

from posecue.datasets.labels import LabelledVideo, Performance
from posecue.errors import UsageError, VideoError
from posecue.video.paths import find_videos

CLASSES = ("boxing", "handclapping", "handwaving", "jogging", "running", "walking")
SEQUENCES = "00sequences.txt"
_FPS = 25
_NAME = rf"(?P<name>person(?P<person>\d\d)_(?P<action>{'|'.join(CLASSES)})_d[1-4])"
_VIDEO_STEM = re.compile(rf"{_NAME}(_uncomp)?")
_SEQUENCE_LINE = re.compile(rf"{_NAME}\s+frames(?P<ranges>.*)")

Spans = list[tuple[float, float]]


def read_kth(folder: Path) -> list[LabelledVideo]:
    """A video's `person` is its performer's number. Videos with other names are passed over."""
    if not folder.is_dir():
        raise UsageError(f"{folder}: no such folder")
    spans = _read_spans(folder)
    videos: dict[str, LabelledVideo] = {}
    for path in map(Path, find_videos(folder, _raise)):
        if not (match := _VIDEO_STEM.fullmatch(path.stem.lower())):
            continue
        name = match["name"]
        if name in videos:
            raise UsageError(f"{videos[name].path} and {path} are the same KTH video; keep one")
        shown = tuple(Performance(match["action"], span) for span in spans.get(name) or [None])
        videos[name] = LabelledVideo(path, shown, str(int(match["person"])))
    if not videos:
        raise UsageError(f"{folder}: no video is named like person14_walking_d2_uncomp.avi")
    return [videos[name] for name in sorted(videos)]


def _read_spans(folder: Path) -> dict[str, Spans]:
    """Lines are like `person01_boxing_d1  frames  1-95, 96-185`, counting from 1, ends included."""
    spans = {}
    for path in sorted(folder.rglob(SEQUENCES)):
        for line in path.read_text(errors="replace").splitlines():
            if match := _SEQUENCE_LINE.match(line.strip()):
                ranges = re.findall(r"(\d+)\s*-\s*(\d+)", match["ranges"])
                spans[match["name"]] = [((int(a) - 1) / _FPS, int(b) / _FPS) for a, b in ranges]
    return spans


def _raise(error: VideoError) -> NoReturn:
    raise error
