import os
import sys
import threading
from unittest.mock import Mock

import cv2
import pytest

from posecue.errors import VideoError
from posecue.video import webcam
from posecue.video.pacing import UnixClock
from posecue.video.sources import probe, source_of
from posecue.video.webcam import Webcam, has_webcam
from support.videos import write_pattern


def test_a_missing_webcam_is_one_error_and_no_noise(capfd):
    assert not has_webcam(63)
    with pytest.raises(VideoError, match="webcam 63 is missing"):
        next(Webcam(63).read(UnixClock()))
    assert capfd.readouterr() == ("", "")


def test_a_capture_gives_frames_until_it_is_unplugged(tmp_path, monkeypatch):
    file_capture = cv2.VideoCapture(str(write_pattern(tmp_path / "pattern.mp4", frames=5)))
    monkeypatch.setattr(cv2, "VideoCapture", lambda index: file_capture)
    frames = []
    with pytest.raises(VideoError, match="gives no picture"):
        for frame in Webcam(0).read(UnixClock()):
            frames.append(frame)
    assert [(f.luma().shape, f.bgr().shape) for f in frames] == 5 * [((64, 96), (64, 96, 3))]
    assert not file_capture.isOpened()
    assert frames[0].bgr(48).shape == (32, 48, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has devices to look at")
@pytest.mark.parametrize(
    ("exists", "is_allowed", "reason"),
    [
        (False, False, "is missing"),
        (True, False, "is forbidden.*video group"),
        (True, True, "busy"),
    ],
)
def test_faults_are_told_apart(tmp_path, monkeypatch, exists, is_allowed, reason):
    capture, threads = Mock(read=lambda: (False, None)), []
    monkeypatch.setattr(
        cv2, "VideoCapture", lambda index: threads.append(threading.current_thread()) or capture
    )
    monkeypatch.setattr(webcam, "_DEVICES", tmp_path)
    source = source_of("0", "desk")
    monkeypatch.setattr(os, "access", lambda path, mode: is_allowed)  # Root may open anything.
    if exists:
        (tmp_path / "video0").touch()
    with pytest.raises(VideoError, match=reason):
        probe(source)
    assert threads == [threading.main_thread()]
    capture.set.assert_called_once_with(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    capture.release.assert_called_once()
