"""Labelled videos, from folders of clips, posecue.json, CVAT XML or COCO keypoints."""

from posecue.datasets.labels import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.datasets.problems import DataError
from posecue.datasets.reading import read_dataset
from posecue.datasets.writing import write_dataset

__all__ = [
    "ActionTraits",
    "DataError",
    "Dataset",
    "Keyframe",
    "LabelledVideo",
    "Performance",
    "read_dataset",
    "write_dataset",
]
