"""Copies of a data set in which each clip leans by an angle of its own."""

import zlib
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.datasets.labels import Dataset, Keyframe, LabelledVideo
from posecue.execution import each
from posecue.video.writing import write_video

MOST_DEGREES = 30


def tilted(dataset: Dataset, folder: Path) -> Dataset:
    folder.mkdir(parents=True, exist_ok=True)
    return replace(dataset, videos=tuple(each(lambda v: _tilted(v, folder), dataset.videos)))


def _tilted(video: LabelledVideo, folder: Path) -> LabelledVideo:
    rng = np.random.default_rng(zlib.crc32(video.path.name.encode()))
    size = next(video.frames()).luma().shape[::-1]
    matrix = cv2.getRotationMatrix2D(np.divide(size, 2), rng.uniform(-1, 1) * MOST_DEGREES, 1)
    if not (path := folder / video.path.name).exists():
        write_video(path, ((f.time, cv2.warpAffine(f.bgr(), matrix, size)) for f in video.frames()))

    def turned(keyframe: Keyframe) -> Keyframe:
        joints: Floats = (keyframe.joints * size @ matrix[:, :2].T + matrix[:, 2]) / size
        return Keyframe(keyframe.time, joints=joints)

    performances = (
        replace(p, keyframes=tuple(map(turned, p.keyframes))) for p in video.performances
    )
    return replace(video, path=path, performances=tuple(performances))
