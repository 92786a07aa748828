import pytest
from hypothesis import given
from hypothesis import strategies as st

from posecue.video.timeline import Timeline


@given(st.lists(st.none() | st.floats(-1e6, 1e6) | st.floats(0, 1), min_size=1))
def test_times_start_at_zero_and_never_run_backwards(stamps):
    timeline = Timeline(0.04)
    times = [timeline.place(stamp) for stamp in stamps]
    assert times[0] == 0
    assert times == sorted(times)


@pytest.mark.parametrize(
    ("stamps", "times", "segment"),
    [
        ([5, 5.1, 8], [0, 0.1, 3], 0),
        ([None, None, 7, 7.3], [0, 0.1, 0.2, 0.5], 0),
        ([3, 3, 3], [0, 0.1, 0.2], 0),
        ([0, 0.2, 0.1, 0.3], [0, 0.2, 0.2, 0.3], 0),
        ([50, 51, 0, 1], [0, 1, 1.1, 2.1], 1),
        ([0, 500, 501], [0, 0.1, 1.1], 1),
    ],
    ids=["uneven", "missing", "stuck", "out of order", "restart", "leap"],
)
def test_timestamps_are_repaired(stamps, times, segment):
    timeline = Timeline(0.1, longest_step=10)
    assert [timeline.place(stamp) for stamp in stamps] == pytest.approx(times)
    assert timeline.segment == segment


def test_timestamps_made_from_a_rate_of_90000_count_as_frames():
    timeline = Timeline(0.04, stuck_step=0.001)
    times = [timeline.place(tick / 90_000) for tick in range(200)]
    assert times == pytest.approx([0.04 * number for number in range(200)])
