import base64
import time
import traceback
from itertools import islice

import cv2
import numpy as np
import pytest

from posecue.errors import VideoError
from posecue.video import Frame, stream
from posecue.video.address import parse_address
from posecue.video.pacing import UnixClock
from support.network import free_port, http_server, silent_server
from support.rtsp import PASSWORD, shows_password
from support.videos import write_pattern


def read(url):
    items = stream.read_stream(parse_address(url), UnixClock())
    return (item for item in items if isinstance(item, Frame))


def assert_fails(url, reason):
    with pytest.raises(VideoError, match=reason) as raised:
        list(read(url))
    assert raised.value.__context__ is None
    assert not shows_password("".join(traceback.format_exception(raised.value)))


def test_rtsp_gives_frames_on_unix_time(rtsp_server, tmp_path):
    with rtsp_server.camera(write_pattern(tmp_path / "pattern.mp4")):
        began = time.time()
        frames = list(islice(read(rtsp_server.url()), 30))
        times = [frame.time for frame in frames]
        assert np.diff([began, *times, time.time()]).min() > -1e-3
        assert times == sorted(times)
        assert frames[-1].luma().shape == (64, 96)


def test_a_frozen_server_is_given_up(rtsp_server, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "_TIMEOUT_SECONDS", 2.0)
    with rtsp_server.camera(write_pattern(tmp_path / "pattern.mp4")):
        frames = read(rtsp_server.url())
        next(frames)
        rtsp_server.freeze()
        with pytest.raises(VideoError, match="no answer"):
            list(frames)


def test_rtsp_failures_are_told_apart(rtsp_server, capfd):
    assert_fails(rtsp_server.url(path="other"), "no stream at this path")
    assert_fails(rtsp_server.url(password=f"{PASSWORD}2"), "wrong user name or password")
    assert not shows_password("".join(capfd.readouterr()))


@pytest.mark.parametrize("scheme", ["rtsp", "http"])
def test_dead_servers_are_told_apart(scheme, monkeypatch):
    monkeypatch.setattr(stream, "_TIMEOUT_SECONDS", 0.3)
    assert_fails(f"{scheme}://127.0.0.1:{free_port()}/?pwd={PASSWORD}", "connection refused")
    with silent_server() as port:
        assert_fails(f"{scheme}://me:{PASSWORD}@127.0.0.1:{port}/", "no answer")


def test_an_mjpeg_camera_is_logged_in_to_and_timed_by_arrival():
    jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), 200, np.uint8))[1].tobytes()
    part = b"--f\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (
        len(jpeg),
        jpeg,
    )
    login = "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode()

    def answer(request):
        welcome = request.headers["Authorization"] == login
        request.send_response(200 if welcome else 401)
        request.send_header("WWW-Authenticate", 'Basic realm="camera"')
        request.send_header("Content-Type", "multipart/x-mixed-replace;boundary=f")
        request.end_headers()
        while welcome:
            request.wfile.write(part)
            time.sleep(0.1)

    with http_server(answer) as port:
        assert_fails(f"http://me:wrong@127.0.0.1:{port}/", "wrong user name or password")
        frames = list(islice(read(f"http://me:{PASSWORD}@127.0.0.1:{port}/"), 20))
    assert frames[-1].luma().mean() == pytest.approx(200, abs=2)
    # FFmpeg's made-up timestamps would give 0.04.
    assert np.diff([frame.time for frame in frames[-5:]]).mean() > 0.06
