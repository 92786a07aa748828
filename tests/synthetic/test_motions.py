import numpy as np
import pytest

from posecue.skeleton import Joint
from posecue.synthetic.body import ANKLE_HEIGHT, Body, retarget
from posecue.synthetic.motion import ANKLES, ARMS, LEGS, WRISTS, Grip, Motion, heading
from posecue.synthetic.scripts import GAITS, GESTURES, routine, scripted_motion

seeds = pytest.mark.parametrize("seed", range(4))


def scripted(name, seed):
    return scripted_motion(name, 4, np.random.default_rng(seed))


@pytest.mark.parametrize("name", [*GESTURES, *GAITS])
def test_any_skeleton_gets_the_bones_of_the_body_and_stands_on_the_floor(name):
    body = Body.random(np.random.default_rng(1))
    small_and_floating = Motion(scripted(name, 0).joints * 0.6 + 2, 60)
    joints = retarget(small_and_floating, body).joints
    for limbs, bones in ((ARMS, (body.upper_arm, body.forearm)), (LEGS, (body.thigh, body.shin))):
        lengths = np.linalg.norm(np.diff(joints[:, np.array(limbs)], axis=2), axis=-1)
        assert np.abs(lengths - bones).max() < 1e-3
    assert joints[:, ANKLES, 1].min() == pytest.approx(ANKLE_HEIGHT, abs=0.04)


@seeds
def test_clapping_hands_meet_whatever_the_shoulders(seed):
    joints = retarget(scripted("clap", seed), Body(shoulder_width=0.45)).joints
    gap = np.linalg.norm(joints[:, WRISTS[0]] - joints[:, WRISTS[1]], axis=1)
    assert gap.min() < 0.1
    assert gap.max() > 0.16


@seeds
@pytest.mark.parametrize(("name", "hands"), [("idle", 0), ("wave", 1), ("wave_both", 2)])
def test_waves_raise_the_right_number_of_hands(name, hands, seed):
    joints = scripted(name, seed).joints
    raised = joints[:, WRISTS, 1] > joints[:, [Joint.NECK], 1] - 0.05
    assert raised.any(axis=0).sum() == hands


@seeds
@pytest.mark.parametrize(("name", "slowest", "fastest"), [("walk", 0.8, 1.7), ("run", 2.1, 4)])
def test_gaits_travel_at_a_human_speed_on_feet_that_stop(name, slowest, fastest, seed):
    motion = scripted(name, seed)
    speeds = np.diff(motion.joints[..., 2], axis=0) * motion.fps
    speed = speeds[:, Joint.PELVIS].mean()
    assert slowest < speed < fastest
    assert abs(np.percentile(speeds[:, ANKLES], 15)) < 0.25 * speed


def test_mirroring_swaps_sides_and_keeps_facing_forward():
    motion = scripted("wave", 0).turned(0.5)
    mirrored = motion.mirrored()
    np.testing.assert_allclose(mirrored.joints[:, WRISTS, 1], motion.joints[:, WRISTS[::-1], 1])
    assert heading(mirrored.joints) == pytest.approx(-0.5, abs=0.1)


def test_a_routine_rests_between_gestures_and_changes_its_grip():
    motion = routine([("wave_both", 1, 2), ("box", 4, 5)], 6, np.random.default_rng(0))
    joints = motion.at(np.array([0, 3, 6]))
    assert (joints[:, WRISTS, 1] < joints[:, [Joint.PELVIS], 1] + 0.1).all()
    assert [motion.grip_at(time) for time in (0, 1, 4)] == [Grip.RELAXED, Grip.SPREAD, Grip.FIST]
