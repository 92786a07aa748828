import numpy as np
import pytest

from posecue.skeleton import Joint
from posecue.synthetic.blocks import Block, draw_blocks
from posecue.synthetic.body import Body, retarget
from posecue.synthetic.camera import Camera, camera_axes
from posecue.synthetic.company import placed
from posecue.synthetic.figure import Figure
from posecue.synthetic.framing import Framing, random_camera
from posecue.synthetic.geometry import LEFT, UP, rotated, vector
from posecue.synthetic.motion import Motion
from posecue.synthetic.outfit import Outfit
from posecue.synthetic.posing import seated
from posecue.synthetic.recording import record
from posecue.synthetic.scripts import scripted_motion
from posecue.synthetic.seats import supports
from posecue.synthetic.stage import Light, Stage

TIMES = np.arange(6) / 15
CAMERA = Camera(vector(0, 1, 4), camera_axes(), 300)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def standing(rng):
    return retarget(scripted_motion("idle", 1, rng), Body())


def lying(standing, height):
    return Motion(rotated(standing.joints, LEFT, -np.pi / 2) + height * UP, standing.fps)


def test_feet_on_a_bed_are_not_taken_for_the_floor(standing):
    joints = np.concatenate([standing.joints[:5], lying(standing, 0.6).joints])
    pelvis = retarget(Motion(joints, 60), Body()).joints[:, Joint.PELVIS, 1]
    assert pelvis[[0, -1]] == pytest.approx([0.88, 0.6], abs=0.04)


@pytest.mark.parametrize("posture", ["sitting", "lying"])
def test_furniture_is_just_under_a_resting_pelvis(rng, standing, posture):
    motion = seated(rng, standing) if posture == "sitting" else lying(standing, 0.6)
    motion = retarget(motion, Body())
    pelvis, blocks = motion.joints[0, Joint.PELVIS], supports(rng, motion)
    assert any(block.holds(pelvis - 0.13 * UP) for block in blocks)
    assert not any(block.holds(pelvis) for block in blocks)
    assert not supports(rng, standing)


@pytest.mark.parametrize(("z", "legs_show"), [(0.5, False), (-0.5, True)])
def test_only_furniture_in_front_hides_a_figure(rng, standing, z, legs_show):
    desk = Block(vector(0, 0.45, z), vector(1, 0.45, 0.1), np.full((4, 4), 200, np.float32))
    background, depths = draw_blocks(np.full((240, 320), 200, np.uint8), CAMERA, [desk], UP)
    figure = Figure(Body(), Outfit.random(rng, 30, 30, 30), standing)
    stage = Stage(CAMERA, background, Light(UP), depths=depths)
    drawn = next(stage.film([figure], TIMES)) != background
    assert drawn[:120].sum() > 500
    assert drawn[135:].sum() > 500 if legs_show else not drawn[135:].any()


def test_cameras_high_and_low_show_a_lying_figure(rng, standing):
    joints = lying(standing, 0.12).at(TIMES)
    cameras = [random_camera(rng, joints, yaw, Framing.WHOLE) for yaw in np.linspace(-3, 3, 60)]
    heights = np.array([camera.position[1] for camera in cameras])
    assert 0.25 < (heights > 2.2).mean() < 0.6
    assert 0.6 <= heights.min() < 1
    for camera in cameras:
        pixels = camera.project(joints)[..., :2]
        assert ((pixels > 0) & (pixels < (320, 240))).all(axis=-1).mean() >= 0.7


def test_a_motion_that_fits_no_picture_still_gets_a_camera(rng, standing):
    joints = standing.at(TIMES) + 1e4 * TIMES[:, None, None] * LEFT
    assert np.isfinite(random_camera(rng, joints, 0, Framing.CHEST).position).all()


def test_company_keeps_clear_of_the_actor(rng, standing):
    actor = standing.at(TIMES)
    for _ in range(10):
        other = placed(rng, standing, TIMES, CAMERA, [actor]).at(TIMES)
        assert np.linalg.norm((other - actor)[:, Joint.PELVIS], axis=1).min() > 0.3


def test_joints_follow_shaken_and_repeated_frames(rng):
    spots = np.array([[[12.0 + 6 * frame, 24.0]] for frame in range(6)])
    rows, columns = np.ogrid[:48, :64]
    frames = [255 * (np.hypot(columns - x, rows - y) < 5).astype(np.uint8) for x, y in spots[:, 0]]
    changed = 0
    for _ in range(40):
        stored, joints = record(rng, frames, spots, TIMES)
        changed += not np.array_equal(joints, spots)
        for frame, joint in zip(stored, joints[:, 0], strict=True):
            bright = np.argwhere(frame > (int(frame.max()) + np.median(frame)) / 2)
            assert np.median(bright, axis=0)[::-1] == pytest.approx(joint, abs=1.6)
    assert changed > 2
