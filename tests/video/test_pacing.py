import time
from types import SimpleNamespace

import pytest

from posecue.video import Frame
from posecue.video.pacing import Anchor, UnixClock, played


def anchor(stamps, arrivals):
    clock = SimpleNamespace(now=iter(arrivals).__next__)
    frames = list(map(Anchor(clock).place, (Frame(stamp, None) for stamp in stamps)))
    return [frame.time for frame in frames], [frame.segment for frame in frames]


def test_network_jitter_does_not_change_the_spacing():
    assert anchor([0, 1, 2, 3], [100, 101.5, 102.25, 103]) == ([100, 101, 102, 103], [0] * 4)


def test_a_backlog_does_not_put_frames_in_the_future_and_is_no_motion():
    assert anchor([0, 1, 2, 3], [100, 100, 100, 101]) == ([100, 100, 100, 101], [0, 1, 2, 2])


def test_a_camera_clock_that_runs_fast_breaks_nothing():
    assert anchor([n / 8 for n in range(99)], [n / 16 for n in range(99)])[1] == [0] * 99


def test_a_lagging_camera_clock_is_caught_up_in_a_new_segment():
    assert anchor([0, 1, 2], [100, 110, 111]) == ([100, 110, 111], [0, 1, 1])


def test_played_frames_are_never_early():
    clock = UnixClock()
    seen = [(f.time, clock.now()) for f in played([Frame(7, None), Frame(7.1, None)], clock)]
    assert seen[1][0] - seen[0][0] == pytest.approx(0.1, abs=1e-4)
    assert all(due <= now + 1e-4 for due, now in seen)


def test_the_clock_is_set_forwards_but_not_backwards(monkeypatch):
    clock = UnixClock()
    before = clock.now()
    monkeypatch.setattr(time, "time", lambda: before - 3600)
    assert clock.now() >= before
    monkeypatch.setattr(time, "time", lambda: before + 3600)
    assert clock.now() >= before + 3599
