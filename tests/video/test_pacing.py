from types import SimpleNamespace

import pytest

from posecue.video import Frame, pacing
from posecue.video.pacing import Anchor, Playback, UnixClock, played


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


@pytest.fixture
def system(monkeypatch):
    """Clocks that move only by sleeping, or when `offset` is set."""
    system = SimpleNamespace(elapsed=0, offset=1000)
    system.monotonic = lambda: system.elapsed
    system.time = lambda: system.elapsed + system.offset
    system.sleep = lambda seconds: setattr(system, "elapsed", system.elapsed + seconds)
    monkeypatch.setattr(pacing, "time", system)
    return system


def test_the_clock_is_set_forwards_but_not_backwards_and_says_so_once(system, caplog):
    clocks = [UnixClock(), UnixClock()]
    for system.offset, now in ((999, 1000), (5000, 5000), (1000, 5000), (1000, 5000)):
        assert [clock.now() for clock in clocks] == [now, now]
    [warning] = caplog.messages
    assert "4000 s ahead" in warning


def test_a_recording_keeps_its_pace_and_stays_current_when_the_clock_leaps(system):
    playback, seen = Playback(UnixClock()), []
    for stamp, system.offset in enumerate((1000, 1000, 5000, 5000)):
        frame = playback.place(Frame(stamp, None))
        seen.append((system.elapsed, frame.time, frame.segment))
    assert seen == [(0, 1000, 0), (1, 1001, 0), (2, 5002, 1), (3, 5003, 1)]
