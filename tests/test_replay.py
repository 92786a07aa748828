import pytest

from posecue.replay import Replay
from support.messages import make_event


def test_an_action_follows_its_track_from_before_it_was_announced():
    first, last = (0.0, 0.2, 0.2, 0.8), (0.6, 0.2, 0.8, 0.8)
    start = make_event(id="a", time=2.0, box=(0.2, 0.2, 0.4, 0.8), parts={"hand": (0.2, 0, 0.3, 1)})
    end = make_event(id="a", type="end", time=4.0, box=last, track=[(1.0, *first), (4.0, *last)])
    replay = Replay([start, end])

    assert replay.at(0.9) == replay.at(4.1) == []
    [early] = replay.at(1.5)
    assert early.box == pytest.approx((0.1, 0.2, 0.3, 0.8))
    assert early.parts["hand"] == pytest.approx((0.1, 0, 0.2, 1))


@pytest.mark.parametrize(("time", "nearest"), [(1.0, 2), (2.4, 2), (2.6, 3), (3.0, 3), (9.0, 9)])
def test_parts_come_from_the_nearest_message_of_the_action_under_way(time, nearest):
    events = [make_event(id="a", time=float(n), pose=n) for n in (2, 3, 9)]
    events.append(make_event(id="a", type="end", time=9.0, pose=0))
    other = make_event(id="b", start=9.5, time=9.9)
    assert [event.pose for event in Replay([*events, other]).at(time)] == [nearest]
