import numpy as np
import pytest

from posecue.skeleton import Joint
from posecue.synthetic import scripted_scene
from posecue.synthetic.motion import ANKLES
from posecue.synthetic.scripts import EPISODES
from posecue.synthetic.strolls import stroll


def episodes(name, count=12):
    return [EPISODES[name](np.random.default_rng(seed)) for seed in range(count)]


def fastest_descent(episode):
    return -np.diff(episode.motion.joints[:, Joint.HEAD, 1]).min() * episode.motion.fps


@pytest.mark.parametrize("name", EPISODES)
def test_bodies_stay_above_the_floor_and_do_not_jump_between_frames(name):
    for episode in episodes(name, 5):
        joints = episode.motion.joints
        assert joints[..., 1].min() > 0
        assert np.abs(np.diff(joints, axis=0)).max() < 0.3
        assert 1 < episode.span[0] < episode.span[1] < episode.motion.seconds - 1


def test_falls_end_low_and_are_faster_than_lying_down():
    falls = episodes("fall", 30)
    for fall in falls:
        before, after = fall.motion.at(np.array(fall.span))[:, Joint.HEAD, 1]
        assert before - after > 0.4
    lying_down = max(map(fastest_descent, episodes("lie_down")))
    assert np.percentile([fastest_descent(fall) for fall in falls], 25) > lying_down


@pytest.mark.parametrize(("name", "order"), [("sit_down", 1), ("stand_up", -1)])
def test_the_pelvis_goes_between_standing_and_a_seat_over_planted_feet(name, order):
    for episode in episodes(name):
        standing, seated = episode.motion.at(np.array(episode.span))[::order]
        assert standing[Joint.PELVIS, 1] > 0.82
        assert 0.4 < seated[Joint.PELVIS, 1] < 0.72
        if not episode.resembles:
            assert np.linalg.norm((standing - seated)[ANKLES].mean(axis=0)) < 0.2


def test_a_stroll_starts_from_rest_and_stops():
    motion = stroll(np.random.default_rng(0)).motion
    speed = np.linalg.norm(np.diff(motion.joints[:, Joint.PELVIS], axis=0), axis=1) * motion.fps
    assert max(speed[0], speed[-1]) < 0.05 < 0.3 < speed.max() < 2


def test_a_scene_says_when_a_one_off_happens_and_lists_no_look_alike():
    (fall,) = scripted_scene(["fall", "bend", "lie_down"], 4).truth
    assert (fall.action, fall.start) == ("fall", 1)
    assert fall.end <= 2.6
    assert fall.box(3.5)[1] > fall.box(0.5)[1] + 0.1
