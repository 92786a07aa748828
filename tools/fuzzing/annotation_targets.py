"""Annotations must be refused with a DataError, or give a sound data set that can be written."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from fuzzing.choices import Choices
from fuzzing.edits import edit_bytes, edit_json, edit_xml
from posecue.datasets import DataError, read_dataset, write_dataset
from posecue.video.writing import write_video

_SAMPLES = Path(__file__).with_name("samples")
_FILES = {"manifest": "manifest.json", "cvat": "cvat.xml", "coco": "coco.json"}


class AnnotationTarget:
    def __init__(self, folder: Path, name: str) -> None:
        self._file = folder / _FILES[name]
        write_video(
            folder / "a.mp4", ((n / 10, np.zeros((32, 48, 3), np.uint8)) for n in range(10))
        )
        shutil.copy(folder / "a.mp4", folder / "b.mp4")
        for sample in (self._file.name, "posecue.json"):
            shutil.copy(_SAMPLES / sample, folder)
        read_dataset(self._file)  # Edits of a sample that is refused would test little.

    def write(self, choices: Choices) -> None:
        self._file.write_bytes(_edited(_SAMPLES / self._file.name, choices))
        settings = _SAMPLES / "posecue.json"
        content = _edited(settings, choices) if choices.one_in(8) else settings.read_bytes()
        self._file.with_name(settings.name).write_bytes(content)

    def use(self) -> None:
        try:
            dataset = read_dataset(self._file)
            write_dataset(dataset, self._file.with_name(".copy.json"))
        except DataError as error:
            assert len(str(error).encode().splitlines()) == len(error.problems)
            return
        for performance in (own for video in dataset.videos for own in video.performances):
            assert performance.action in dataset.actions
            for keyframe in performance.keyframes:
                assert 0 <= keyframe.time < 2
                assert keyframe.joints is None or not np.isinf(keyframe.joints).any()
                for x0, y0, x1, y1 in filter(None, [keyframe.box, *keyframe.objects.values()]):
                    assert -2 <= x0 < x1 <= 3 and -2 <= y0 < y1 <= 3


def _edited(sample: Path, choices: Choices) -> bytes:
    if sample.suffix == ".xml":
        root = ElementTree.parse(sample).getroot()
        for _ in choices.edits():
            edit_xml(root, choices)
        content = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    else:
        document = json.loads(sample.read_bytes())
        for _ in choices.edits():
            edit_json(document, choices)
        content = json.dumps(document).encode()
    return edit_bytes(content, choices) if choices.one_in(8) else content
