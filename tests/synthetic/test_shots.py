import cv2
import numpy as np
import pytest

from posecue.skeleton import Joint
from posecue.synthetic.backgrounds import random_background
from posecue.synthetic.framing import Framing
from posecue.synthetic.motion import ANKLES, WRISTS
from posecue.synthetic.scripts import scripted_motion
from posecue.synthetic.shots import shoot, shoot_nobody

TIMES = np.arange(6) / 15


def film(name, framing, seed):
    rng = np.random.default_rng(seed)
    return shoot(rng, scripted_motion(name, 1, rng), TIMES, 0.3, framing)


def test_a_seed_fixes_the_shot():
    first, again, other = (film("walk", Framing.WHOLE, seed).frames for seed in (1, 1, 2))
    assert first.shape == (6, 240, 320)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("seed", range(4))
def test_a_webcam_sees_clapping_hands_move_but_no_feet(seed):
    shot = film("clap", Framing.CHEST, seed)
    assert (shot.joints[:, ANKLES, 1] > 240).all()
    assert (shot.joints[:, Joint.HEAD, 1] < shot.joints[:, Joint.NECK, 1]).all()
    change = np.ptp(shot.frames, axis=0)
    x, y = shot.joints[:, WRISTS[0]].mean(axis=0).astype(int)
    assert change[y - 20 : y + 20, x - 20 : x + 20].mean() > 1.5 * np.median(change)


@pytest.mark.parametrize("seed", range(8))
def test_a_shot_of_nobody_has_movement_but_no_joints(seed):
    shot = shoot_nobody(np.random.default_rng(seed), TIMES, size=(240, 240))
    assert shot.frames.shape == (6, 240, 240)
    assert np.isnan(shot.joints).all()
    assert np.ptp(shot.frames, axis=0).max() > 5


def test_most_backgrounds_come_from_the_photos(tmp_path):
    photo = tmp_path / "black.png"
    cv2.imwrite(str(photo), np.zeros((30, 50), np.uint8))
    rng = np.random.default_rng(0)
    from_photo = [not random_background(rng, (64, 48), [photo]).any() for _ in range(40)]
    assert 20 < sum(from_photo) < 40
