"""Data sets in which every take is filmed as two actions that differ in one thing."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from posecue.datasets.labels import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.synthetic.geometry import Picture
from posecue.video.frame import GreyPicture
from posecue.video.writing import write_video

from .pressing import SIZE, Take, bare_wall

_TAKES = {"train": range(16), "test": range(16, 36)}  # Each number seeds a figure.
# In pixels, of which a torso is 44. The gap from the wrist keeps the object out of the root window
# and the hand's part, so that only an object part sees it.
_OBJECT_WIDTH, _OBJECT_GAP = 28, 24
_DARK, _BRIGHT = 40, 240
# 160 pixels apart, which is a whole number of the codec's blocks.
_PLACES = {"left": -96, "right": 64}


@dataclass(frozen=True)
class Version:
    """A take as one of the two actions. Its frames are rendered only when they are read."""

    action: str
    frames: Iterable[Picture]
    keyframes: list[Keyframe]


@dataclass(frozen=True)
class Pairing:
    versions: Callable[[Take], Iterator[Version]]
    leeway: float  # Metres by which figures stand to either side.

    def dataset(self, folder: Path, side: str) -> Dataset:
        """Writes the videos that the folder lacks."""
        videos, actions = [], {}
        for number in _TAKES[side]:
            take = Take.random(np.random.default_rng(number), self.leeway)
            for version in self.versions(take):
                path = folder / side / version.action / f"{number:02}.mp4"
                if not path.exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    images = (GreyPicture(frame).bgr() for frame in version.frames)
                    write_video(path, zip(take.times.tolist(), images, strict=True))
                shown = Performance(version.action, (0.0, take.seconds), tuple(version.keyframes))
                videos.append(LabelledVideo(path, (shown,), f"figure{number}"))
                actions[version.action] = ActionTraits(repeats=True, mirror=False)
        return Dataset(tuple(videos), actions)


def _at_each_object(take: Take) -> Iterator[Version]:
    corner = np.rint(take.furthest_wrist + np.array([_OBJECT_GAP, -_OBJECT_WIDTH / 2])).astype(int)
    (left, top), (right, bottom) = corner, corner + _OBJECT_WIDTH
    box = tuple(np.divide((left, top, right, bottom), SIZE * 2).tolist())
    keyframes = take.keyframes()
    for name, face in _object_faces().items():
        wall = bare_wall()
        wall[top:bottom, left:right] = face
        marked = [replace(keyframe, objects={name: box}) for keyframe in keyframes]
        yield Version(f"press_{name}", take.frames(wall), marked)


def _object_faces() -> dict[str, Picture]:
    """Squares of which exactly half is dark, so that neither outline nor brightness differs."""
    y, x = np.indices((_OBJECT_WIDTH, _OBJECT_WIDTH)) - (_OBJECT_WIDTH - 1) / 2
    pitch = 2 * np.pi * 3 / _OBJECT_WIDTH
    reliefs = {
        "keypad": np.minimum(np.cos(pitch * x), np.cos(pitch * y)),
        "bell": np.cos(pitch * np.hypot(x, y)),
    }
    faces = {}
    for name, relief in reliefs.items():
        faces[name] = np.full(relief.shape, _DARK, np.uint8)
        faces[name].flat[relief.argsort(axis=None, kind="stable")[relief.size // 2 :]] = _BRIGHT
    return faces


def _in_each_place(take: Take) -> Iterator[Version]:
    """Slides the picture, because moving the figure would show it from another angle."""
    keyframes = take.keyframes()
    for name, pixels in _PLACES.items():
        shift = np.array([pixels / SIZE[0], 0])
        moved = [
            replace(
                key, box=tuple((key.box + np.tile(shift, 2)).tolist()), joints=key.joints + shift
            )
            for key in keyframes
        ]
        yield Version(f"press_{name}", _slid(take.frames(bare_wall()), pixels), moved)


def _slid(frames: Iterable[Picture], pixels: int) -> Iterator[Picture]:
    return (np.roll(frame, pixels, axis=1) for frame in frames)


PAIRINGS = {
    "object": Pairing(_at_each_object, leeway=0.6),
    "place": Pairing(_in_each_place, leeway=0.12),
}
