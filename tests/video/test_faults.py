"""Real servers that fail, as a feed reports them."""

import gc
import threading
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import av
import numpy as np
import pytest

from posecue.errors import VideoError
from posecue.video import Frame
from posecue.video import feed as feed_module
from posecue.video.feed import EndOfFeed, Feed, StateChange
from posecue.video.pacing import UnixClock
from posecue.video.source import NO_KEY_FRAME
from posecue.video.sources import probe, source_of
from posecue.video.tape import Tape
from support.network import PATIENCE_SECONDS, http_server
from support.rtsp import PASSWORD
from support.videos import cut_short, ffmpeg, write_pattern

pytestmark = pytest.mark.usefixtures("needs_ffmpeg")

ONLINE = StateChange("online")


@pytest.fixture(scope="module")
def pattern(tmp_path_factory):
    return write_pattern(tmp_path_factory.mktemp("pattern") / "pattern.mp4", frames=25)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(feed_module, "_LONGEST_SILENCE_SECONDS", 1.0)


@contextmanager
def watching(url, **settings):
    feed = Feed(source_of(url, "test", **settings), UnixClock())
    feed.start()
    yield feed
    feed.close(1)


def frames_until(feed, last):
    """The frames before an item that equals this one, or is of this type."""
    frames, deadline = [], time.monotonic() + PATIENCE_SECONDS
    while (item := feed.take(0.1)) != last and type(item) is not last:
        assert time.monotonic() < deadline, f"gave up waiting for {last}"
        frames += [item] if isinstance(item, Frame) else []
    return frames


@contextmanager
def serving(data, *, states_length=True):
    def answer(request):
        request.send_response(200)
        if states_length:
            request.send_header("Content-Length", str(len(data)))
        request.end_headers()
        request.wfile.write(data)

    with http_server(answer) as port:
        yield f"http://127.0.0.1:{port}/video"


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("transport", ["tcp", "udp"])
def test_a_frozen_or_killed_server_is_offline_until_it_is_back(rtsp_server, pattern, transport):
    with watching(rtsp_server.url(), transport=transport) as feed:
        with rtsp_server.camera(pattern):
            frames_until(feed, ONLINE)
            rtsp_server.freeze()
            spells = [frames_until(feed, StateChange("offline", "no answer"))]
            rtsp_server.thaw()
            frames_until(feed, ONLINE)
            rtsp_server.kill()
            spells.append(frames_until(feed, StateChange("offline", "connection refused")))
        rtsp_server.start()
        with rtsp_server.camera(pattern):
            frames_until(feed, ONLINE)
            spells.append([feed.take(PATIENCE_SECONDS)])
    times = [frame.time for spell in spells for frame in spell]
    assert times == sorted(times)
    assert spells[0][-1].segment < spells[1][0].segment <= spells[1][-1].segment
    assert spells[1][-1].segment < spells[2][0].segment


@pytest.mark.usefixtures("impatient")
def test_a_camera_with_rare_key_frames_is_waited_for(rtsp_server, pattern):
    options = "-c:v libx264 -preset ultrafast -tune zerolatency -g 90"
    with rtsp_server.publish(pattern, *options.split()):
        time.sleep(0.3)
        with watching(rtsp_server.url()) as feed:
            frames_until(feed, StateChange("offline", NO_KEY_FRAME))
            assert feed.take(PATIENCE_SECONDS) == ONLINE


def test_a_probe_logs_in_and_measures(rtsp_server, pattern):
    url = rtsp_server.url(password="wrong")
    with rtsp_server.camera(pattern):
        found = probe(source_of(url, "door", login=("camera", PASSWORD)))
    assert (found.width, found.height, found.fps) == (96, 64, pytest.approx(25, rel=0.2))
    with pytest.raises(VideoError, match="no stream at this path"):
        probe(source_of(rtsp_server.url(path="other"), "door"))


@pytest.mark.parametrize("states_length", [True, False])
def test_a_file_over_http_plays_once_at_its_own_pace(tmp_path, states_length):
    data = write_pattern(tmp_path / "pattern.mkv", frames=10).read_bytes()
    with serving(data, states_length=states_length) as url, watching(url) as feed:
        frames = frames_until(feed, EndOfFeed())
    assert len(frames) + feed.dropped == 10
    assert np.median(np.diff([frame.time for frame in frames])) == pytest.approx(0.04, abs=1e-3)


def test_a_cut_file_over_http_is_partial_and_not_retried(pattern, tmp_path):
    with serving(cut_short(pattern, tmp_path / "half.mp4").read_bytes()) as url:
        with pytest.raises(VideoError, match="partial"):
            probe(source_of(url, "test"))
        with watching(url) as feed:
            assert frames_until(feed, EndOfFeed)


def test_a_stream_beyond_8k_is_offline(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "color=s=8200x16:d=0.2", "-c:v", "libx264", tmp_path / "wide.ts")
    data = (tmp_path / "wide.ts").read_bytes()
    with serving(data, states_length=False) as url, watching(url) as feed:
        assert "too large" in feed.take(PATIENCE_SECONDS).reason


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="counts what Linux lists")
def test_reconnects_leave_nothing_behind(pattern, tmp_path):
    def holdings():
        kinds = (av.container.Container, av.CodecContext, av.VideoFrame)
        objects = sum(isinstance(thing, kinds) for thing in gc.get_objects())
        handles = list(Path("/proc/self/fd").iterdir())
        return np.array([len(handles), threading.active_count(), objects])

    def connect(times):
        for _ in range(times):
            assert list(islice(source.read(UnixClock()), 9))
        gc.collect()

    ffmpeg("-i", pattern, "-c", "copy", tmp_path / "live.ts")
    with serving((tmp_path / "live.ts").read_bytes(), states_length=False) as url:
        source = source_of(url, "test", tape=Tape(1))
        connect(2)
        before = holdings()
        connect(30)
        assert (holdings() - before).max() <= 2
