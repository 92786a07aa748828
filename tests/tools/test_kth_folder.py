"""The KTH recipe is run on folders that users have, in layouts that we cannot try."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import pytest

from posecue.datasets.labels import LabelledVideo
from posecue.errors import UsageError

Reader = Callable[..., list[LabelledVideo]]


@pytest.fixture
def read_files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Reader:
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")

    def read(*names: str) -> list[LabelledVideo]:
        for name in names:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).touch()
        return import_module("experiments.kth_folder").read_kth(tmp_path)

    return read


def test_videos_are_found_flat_or_in_class_folders(read_files: Reader) -> None:
    videos = read_files("walking/person14_walking_d2_uncomp.AVI", "person01_boxing_d1.mp4", "a.mp4")
    found = [(video.person, video.performances[0].action) for video in videos]
    assert found == [("1", "boxing"), ("14", "walking")]


def test_sequences_become_spans(read_files: Reader, tmp_path: Path) -> None:
    (tmp_path / "00sequences.txt").write_bytes(
        b"Test: person22, 02\r\n\r\n"
        b"person01_boxing_d1\t\tframes\t1-50, 76-100\r\n"
        b"person01_boxing_d2\t\t*missing*\r\n"
    )
    videos = read_files("person01_boxing_d1_uncomp.avi", "person01_boxing_d2_uncomp.avi")
    spans = [[shown.span for shown in video.performances] for video in videos]
    assert spans == [[(0.0, 2.0), (3.0, 4.0)], [None]]


def test_two_copies_of_a_video_are_refused(read_files: Reader) -> None:
    with pytest.raises(UsageError, match="same KTH video"):
        read_files("person01_boxing_d1.mp4", "boxing/person01_boxing_d1_uncomp.avi")


def test_a_folder_of_other_videos_is_refused(read_files: Reader) -> None:
    with pytest.raises(UsageError, match="named like"):
        read_files("holiday.mp4")
