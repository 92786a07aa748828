import cv2
import pytest

from posecue.errors import VideoError
from posecue.video.pacing import UnixClock
from posecue.video.webcam import has_webcam, read_webcam
from support.videos import write_pattern


def test_a_missing_webcam_is_one_error_and_no_noise(capfd):
    assert not has_webcam(63)
    with pytest.raises(VideoError, match="webcam 63 is missing"):
        next(read_webcam(63, UnixClock()))
    assert capfd.readouterr() == ("", "")


def test_a_capture_gives_frames_until_it_is_unplugged(tmp_path, monkeypatch):
    file_capture = cv2.VideoCapture(str(write_pattern(tmp_path / "pattern.mp4", frames=5)))
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: file_capture)
    frames = []
    with pytest.raises(VideoError, match="gives no picture"):
        for frame in read_webcam(0, UnixClock()):
            frames.append(frame)
    assert [(f.luma().shape, f.bgr().shape) for f in frames] == 5 * [((64, 96), (64, 96, 3))]
    assert not file_capture.isOpened()
