import numpy as np
import pytest

from posecue.drawing import draw_events
from support.messages import make_event


def drawn(*events, size=(241, 321)):
    image = np.zeros((*size, 3), np.uint8)
    draw_events(image, events)
    return image


def test_the_box_and_parts_are_outlined_and_the_actor_stays_visible():
    marked = drawn(make_event(parts={"head": (0.3, 0.3, 0.4, 0.4)})).any(axis=2)
    assert marked[60:180, [80, 160]].all() and marked[[60, 180], 80:160].all()
    assert marked[72, 96:128].all()
    assert not marked[100:175, 85:155].any()
    assert not marked[190:].any()


@pytest.mark.parametrize("change", [{"action": "run"}, {"score": 0.51}])
def test_the_label_shows_the_action_and_score_even_in_a_corner(change):
    corner = {"box": (0.95, 0.0, 1.0, 0.5)}
    ink, other_ink = (drawn(make_event(**corner, **c)).max(axis=2) > 100 for c in ({}, change))
    assert (ink != other_ink).any()


def test_a_box_beyond_a_tiny_image_is_clipped():
    assert drawn(make_event(action="跳 [up]", box=(-1, -1, 2, 2)), size=(8, 8)).any()
