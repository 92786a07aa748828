import numpy as np
import pytest

from posecue.synthetic import demo_scene, scripted_scene

ACTIONS = ["wave", "wave_both", "clap", "box", "walk", "run"]


def difference(first, second):
    return np.abs(first.astype(int) - second)


def test_the_demo_shows_every_action_starts_at_once_and_loops():
    scene = demo_scene()
    assert sorted(item.action for item in scene.truth) == sorted(ACTIONS)
    assert scene.truth[0].start < 1
    assert all(item.end - item.start > 1 for item in scene.truth)
    assert difference(scene.frame(scene.seconds - 0.01), scene.frame(0)).max() < 15


def test_frames_depend_only_on_seed_and_time():
    scene = scripted_scene(["wave"], 2, seed=1)
    frame = scene.frame(1.0)
    assert (frame.shape, frame.dtype) == ((240, 320), np.uint8)
    scene.frame(0.5)
    assert np.array_equal(frame, scene.frame(1.0))
    assert np.array_equal(frame, scripted_scene(["wave"], 2, seed=1).frame(1.0))
    assert not np.array_equal(frame, scripted_scene(["wave"], 2, seed=2).frame(1.0))


@pytest.mark.parametrize("action", ACTIONS)
def test_the_true_box_fits_the_figure(action):
    scene, room = scripted_scene([action], 2), scripted_scene([], 2)
    truth = scene.truth[0]
    rows, columns = np.nonzero(difference(scene.frame(0.7), room.frame(0.7)) > 45)
    drawn = [columns.min() / 320, rows.min() / 240, columns.max() / 320, rows.max() / 240]
    assert truth.action == action
    assert truth.box(0.7) == pytest.approx(drawn, abs=0.05)


def test_figures_stand_side_by_side_and_an_idle_one_is_no_action():
    wave, clap = scripted_scene(["wave", "idle", "clap"], 2).truth
    assert wave.box(1)[2] < 0.4
    assert clap.box(1)[0] > 0.6


def test_each_crossing_of_a_runner_is_one_item():
    there, back, *_ = scripted_scene(["run"], 8).truth
    assert there.start == 0
    assert there.end < back.start
    assert there.box(there.start)[0] < 0.1 < 0.8 < there.box(there.end)[0]
    assert back.box(back.end)[0] < 0.1 < 0.8 < back.box(back.start)[0]


@pytest.mark.parametrize(
    ("actions", "seconds", "message"), [(["juggle"], 1, "juggle"), (["wave"], 0, "seconds")]
)
def test_wrong_requests_are_refused(actions, seconds, message):
    with pytest.raises(ValueError, match=message):
        scripted_scene(actions, seconds)
