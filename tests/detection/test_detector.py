from itertools import count, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posecue import Detector, Model
from posecue.detection.reports import MOST_TRACK_ROWS, Track
from posecue.synthetic import demo_scene, scripted_scene
from support.videos import overlap

DEEP_BEND = pytest.mark.xfail(reason="one figure drops to a crouch so fast that it is a fall")


def watched(scene, fps=15, change=lambda frame: frame, detector=None):
    detector = detector or Detector()
    times = np.arange(0, scene.seconds, 1 / fps)
    return [
        e for t in times for e in detector.process(change(scene.frame(t)), t)
    ] + detector.finish()


def ended(events):
    return [event for event in events if event.type == "end"]


def is_on(event, truth):
    time, *box = event.track[len(event.track) // 2]
    return overlap(box, truth.box(time)) > 0.3


@pytest.mark.parametrize("action", Model.bundled().action_names)
def test_each_action_is_one_event_on_its_actor(action):
    # A runner soon turns round out of view, which is still one run.
    scene = scripted_scene([action], 1.8 if action == "run" else 3.0)
    events = ended(watched(scene))
    assert [event.action for event in events] == [truth.action for truth in scene.truth]
    assert all(map(is_on, events, scene.truth))
    assert "head" in events[len(events) // 2].parts


@pytest.mark.parametrize(
    "script", ["idle", "talk", "touch_head", pytest.param("bend", marks=DEEP_BEND)]
)
def test_everyday_movement_is_no_event(script):
    assert watched(scripted_scene([script, script], 4.0)) == []


@pytest.mark.parametrize("seed", range(3))
def test_lying_down_on_purpose_is_no_fall(seed):
    assert "fall" not in {e.action for e in watched(scripted_scene(["lie_down"], 6.0, seed))}


@pytest.mark.parametrize("pixels_a_frame", [5, 8, 12])
def test_leaving_by_the_lower_edge_is_no_fall(pixels_a_frame):
    scene, drops = scripted_scene(["talk"], 4.5), count(0, pixels_a_frame)

    def sunk(frame):
        return np.pad(frame, [(min(next(drops), 240), 0), (0, 0)], mode="edge")[:240]

    assert "fall" not in {event.action for event in watched(scene, change=sunk)}


@pytest.mark.parametrize("fps", [15, 8])
def test_a_light_that_is_switched_is_no_event(fps):
    scene, gains = scripted_scene(["idle"], 3.0), iter([1] * fps + [0.3] * fps + [1] * fps)
    assert watched(scene, fps, lambda frame: np.uint8(frame * next(gains))) == []


@pytest.mark.parametrize(
    "actions", [["wave_both", "clap"], ["wave", "wave"], ["sit_down"] * 3, ["fall", "fall"]]
)
def test_people_side_by_side_have_their_own_events(actions):
    scene = scripted_scene(actions, 3.0)
    events = sorted(ended(watched(scene)), key=lambda event: event.box[0])
    assert [event.action for event in events] == actions
    assert all(map(is_on, events, scene.truth))


def test_the_demo_scene_gives_the_actions_that_it_shows():
    scene = demo_scene()
    found = [event.action for event in ended(watched(scene))]
    assert sorted(found) == sorted(truth.action for truth in scene.truth)


def test_an_event_starts_is_updated_and_ends(waving_scene):
    events = watched(waving_scene)
    assert [e.type for e in events] == ["start", *["update"] * (len(events) - 2), "end"]
    assert len({(e.id, e.start) for e in events}) == 1
    assert all(b.time - a.time >= 0.25 for a, b in pairwise(events[:-1]))
    assert (events[-1].track[0][0], events[-1].track[-1][0]) == (events[-1].start, events[-1].time)
    assert 0.5 < events[0].score <= events[-1].score <= 1


@pytest.mark.parametrize(
    ("fps", "change"),
    [
        (5, lambda frame: frame),
        (8, lambda frame: frame),
        (25, lambda frame: frame[:, ::-1]),
        (15, lambda frame: np.dstack([frame] * 3).repeat(3, axis=0).repeat(3, axis=1)),
        (15, lambda frame: frame[::2, ::2, None]),
    ],
)
def test_rate_size_and_colour_do_not_change_the_event(fps, change):
    events = ended(watched(scripted_scene(["wave_both"], 3.0), fps, change))
    assert [event.action for event in events] == ["wave_both"]


@pytest.mark.parametrize(("time", "step"), [(100.0, 1), (0.0, 1), (2.5, 2)])
def test_a_pause_a_step_back_or_a_new_size_ends_what_is_open(waving_scene, time, step):
    detector = Detector()
    for moment in np.arange(25) / 10:
        detector.process(waving_scene.frame(moment), moment)
    (open_id,) = detector.open_ids
    events = detector.process(waving_scene.frame(2.5)[::step, ::step], time)
    assert [(event.type, event.id) for event in events] == [("end", open_id)]
    assert detector.finish() == []


@pytest.mark.parametrize(
    ("frame", "time", "error"),
    [
        (None, 0, TypeError),
        (np.zeros((9, 9)), 0, TypeError),
        (np.zeros((9, 9, 4), np.uint8), 0, ValueError),
        (np.zeros((0, 9), np.uint8), 0, ValueError),
        (np.zeros((9, 9), np.uint8), np.nan, ValueError),
    ],
)
def test_bad_input_is_refused(frame, time, error):
    with pytest.raises(error, match="a frame"):
        Detector().process(frame, time)


@settings(max_examples=25)
@given(st.integers(1, 700), st.integers(1, 700))
def test_noise_of_any_size_is_no_event(height, width):
    frames = np.random.default_rng(0).integers(0, 256, (5, height, width), np.uint8)
    detector = Detector()
    assert [e for i, frame in enumerate(frames) for e in detector.process(frame, i / 10)] == []


@given(st.integers(1, 3000))
def test_a_track_is_bounded_and_keeps_its_ends(rows):
    track = Track()
    for time in range(rows):
        track.add((time, 0, 0, 1, 1))
    times = [row[0] for row in track.rows()]
    assert (times[0], times[-1]) == (0, rows - 1)
    assert len(times) <= MOST_TRACK_ROWS
    assert all(0 < b - a <= 1 + 2 * rows / MOST_TRACK_ROWS for a, b in pairwise(times))
