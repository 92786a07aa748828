import json
import shutil

import pytest

from posecue.datasets import DataError, read_dataset
from support.videos import write_pattern


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """96x64, with 50 frames at 25 a second."""
    return write_pattern(tmp_path_factory.mktemp("clip") / "clip.mp4")


@pytest.fixture
def put(tmp_path, clip):
    """Makes a file under tmp_path: of text, of JSON, or else a copy of the clip."""

    def put(name, content=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            shutil.copy(clip, path)
        else:
            path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return path

    return put


@pytest.fixture
def refusal(tmp_path):
    """The message with which the data are refused."""

    def refusal(path=tmp_path):
        with pytest.raises(DataError) as caught:
            read_dataset(path)
        return str(caught.value)

    return refusal


@pytest.fixture
def spans(tmp_path):
    """Each performance as (video, action, first frame, last frame)."""

    def spans(path=tmp_path):
        return [
            (video.path.stem, own.action, *(round(25 * time) for time in own.span or ()))
            for video in read_dataset(path).videos
            for own in video.performances
        ]

    return spans
