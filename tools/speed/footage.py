"""The benchmark's videos: BGR frames of 320x240 at 10 a second, all in memory."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Bytes
from posecue.video import read_file

FPS = 10
SIZE = (320, 240)

_FRAMES = 150
_WALKWAY = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
_WALKWAY_CROP = np.s_[120:360, 380:700]


def footage(data: Path) -> dict[str, list[Bytes]]:
    """None of it is in the bundled model's training set."""
    rooms = room_clips(data, "lecture_room")
    room = _resized(rooms[0])
    noise = np.random.default_rng(0).normal(0, 3, (_FRAMES, *room[0].shape))
    gestures = [_resized(data / f"clips/weizmann/ira_wave{hands}.mp4") for hands in (1, 2)]
    return {
        "busy walkway": [frame[_WALKWAY_CROP].copy() for frame in _frames(_WALKWAY)],
        "one person in a room": room,
        "one person waving": [frame for clip in gestures for frame in clip],
        "nobody moving": list(np.clip(room[0] + noise, 0, 255).astype(np.uint8)),
    }


def room_clips(data: Path, room: str) -> list[Path]:
    if not (clips := sorted(data.glob(pattern := f"clips/rooms/{room}_*.mp4"))):
        raise SystemExit(f"no {pattern} in {data}")
    return clips


def _resized(video: Path) -> list[Bytes]:
    return [cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA) for frame in _frames(video)]


def _frames(video: Path) -> Iterator[Bytes]:
    def due() -> Iterator[Bytes]:
        count = 0
        for frame in read_file(video):
            if frame.time * FPS >= count - 1e-6:
                count += 1
                yield frame.bgr()

    return islice(due(), _FRAMES)
