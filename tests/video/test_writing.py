import numpy as np
import pytest

from posecue.video import read_file
from posecue.video.writing import write_video

IMAGE = np.zeros((33, 47, 3), np.uint8)


def test_uneven_times_and_odd_or_changing_sizes_are_written(tmp_path):
    images = [(0.0, IMAGE), (0.1, IMAGE), (0.1, IMAGE), (0.5, np.zeros((64, 64, 3), np.uint8))]
    write_video(tmp_path / "12:30.mp4", images)
    frames = list(read_file(tmp_path / "12:30.mp4"))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.1, 0.1, 0.5], abs=1e-3)
    assert {frame.luma().shape for frame in frames} == {(34, 48)}


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    def images():
        yield 0.0, IMAGE
        raise KeyboardInterrupt

    (tmp_path / "out.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_video(tmp_path / "out.mp4", images())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
