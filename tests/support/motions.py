"""A textured square that moves over a textured scene, with known truth."""

from pathlib import Path

import numpy as np

from posecue.video import Frame
from posecue.video.frame import GreyPicture
from posecue.video.writing import write_video
from support.pictures import texture

FPS = 25
SIDE = 64
MOTIONS = {"left": (-2, 0), "right": (2, 0), "down": (0, 2), "none": (0, 0)}


def square_at(seed: int) -> tuple[int, int]:
    """Its top left corner in the first frame."""
    return 110 + 7 * (seed % 5), 60 + 5 * (seed % 4)


def pictures(seed: int, motion=(0, 0), pan=(0, 0), count: int = 14) -> list[np.ndarray]:
    """At 320x240. The square moves by `motion` in the scene, and the scene by `pan`."""
    scene, square = texture(seed, 320, 240), texture(seed + 1000, SIDE, SIDE)
    (left, top), result = square_at(seed), []
    for index in range(count):
        picture = np.roll(scene, (-top - index * motion[1], -left - index * motion[0]), (0, 1))
        picture[:SIDE, :SIDE] = square
        dx, dy = index * np.add(motion, pan) + (left, top)
        result.append(np.roll(picture, (dy, dx), (0, 1)))
    return result


def frames_of(own: list[np.ndarray], start: float = 0.0) -> list[Frame]:
    return [Frame(start + index / FPS, GreyPicture(picture)) for index, picture in enumerate(own)]


def write_clip(path: Path, own: list[np.ndarray]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_video(path, ((frame.time, frame.bgr()) for frame in frames_of(own)))
    return path


def write_classes(top: Path, labels, seeds) -> Path:
    for label in labels:
        for seed in seeds:
            write_clip(top / label / f"{seed}.mp4", pictures(seed, MOTIONS[label]))
    return top
