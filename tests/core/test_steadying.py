import cv2
import numpy as np
import pytest

from posecue import Detector, Model, _core
from posecue.synthetic import scripted_scene
from support.pictures import STEP, texture

SCENE = texture(0, 400, 320, grain=3.0)


def filmed(picture, dx=0.0, dy=0.0, degrees=0.0, zoom=1.0, size=(320, 240)):
    """The middle of the picture, which the camera's motion has shifted by (dx, dy)."""
    centre = (np.array(picture.shape[::-1]) - 1) / 2
    matrix = cv2.getRotationMatrix2D(centre.tolist(), degrees, zoom)
    matrix[:, 2] += (dx, dy) + (np.array(size) - 1) / 2 - centre
    return cv2.warpAffine(
        picture, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def pushed(*frames, steadies=True):
    snippet = _core.Snippet(*frames[0].shape[::-1], 4.0, 3, steadies=steadies)
    for frame in frames:
        snippet.push(frame, STEP)
    return snippet


@pytest.mark.parametrize("seed", range(12))
def test_any_small_camera_motion_is_found_and_leaves_no_flow(seed):
    rng = np.random.default_rng(seed)
    shift = rng.uniform(-8, 8, 2)
    frames = filmed(SCENE), filmed(SCENE, *shift, rng.uniform(-1, 1), rng.uniform(0.99, 1.01))
    assert (snippet := pushed(*frames)).camera_shift() == pytest.approx(shift, abs=0.2)
    assert np.quantile(np.abs(snippet.flow()), 0.99) < 0.5
    assert np.median(pushed(*frames, steadies=False).flow(), axis=(0, 1)) == pytest.approx(
        shift, abs=0.5
    )


def test_a_mover_keeps_its_own_flow_under_a_pan():
    scenes = [SCENE.copy(), SCENE.copy()]
    for scene, left in zip(scenes, (140, 144), strict=True):
        scene[80:280, left : left + 120] = texture(1, 120, 200)
    snippet = pushed(filmed(scenes[0]), filmed(scenes[1], -3, 1))
    assert snippet.camera_shift() == pytest.approx((-3, 1), abs=0.15)
    assert np.median(snippet.flow()[20:50, 32:48], axis=(0, 1)) == pytest.approx((4, 0), abs=0.3)


@pytest.mark.parametrize(
    "wall", [filmed(SCENE), np.full((240, 320), 150, np.uint8)], ids=["room", "blank"]
)
def test_someone_who_fills_the_frame_is_not_the_camera(wall):
    body = np.zeros_like(wall)
    cv2.ellipse(body, (160, 70), (70, 90), 0, 0, 360, 255, -1)
    cv2.ellipse(body, (160, 250), (175, 125), 0, 0, 360, 255, -1)
    clothes = texture(1, 320, 240)
    frames = [np.where(np.roll(body, dx, 1), np.roll(clothes, dx, 1), wall) for dx in (0, 3)]
    assert (body > 0).mean() > 0.6 and pushed(*frames).camera_shift() == (0, 0)


def test_noise_and_a_burnt_in_clock_decide_nothing():
    rng = np.random.default_rng(0)
    noisy = [
        np.clip(filmed(SCENE) + rng.normal(0, 8, (240, 320)), 0, 255).astype(np.uint8)
        for _ in range(2)
    ]
    assert pushed(*noisy).camera_shift() == (0, 0)
    frames = [filmed(SCENE), filmed(SCENE, 2, 0)]
    for frame in frames:
        cv2.putText(frame, "2027-01-01 12:00:00", (4, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.5, 255, 2)
    assert pushed(*frames).camera_shift() == pytest.approx((2, 0), abs=0.15)


@pytest.mark.parametrize("size", [(32, 32), (36, 144), (132, 44)])
def test_odd_sizes_and_unrelated_frames_do_no_harm(size):
    snippet = pushed(
        *(texture(seed, *size) for seed in range(4)),
        *(filmed(SCENE, n, size=size) for n in range(4)),
    )
    assert np.isfinite(snippet.flow()).all() and np.isfinite(snippet.camera_shift()).all()


@pytest.mark.parametrize(("script", "actions"), [("idle", set()), ("clap", {"clap"})])
def test_a_shaking_camera_neither_fires_events_nor_hides_them(script, actions):
    scene, rng, detector = (
        scripted_scene([script], 4.0),
        np.random.default_rng(0),
        Detector(Model.bundled()),
    )
    frames = (filmed(scene.frame(n / 15), *rng.normal((n / 4, 0), 2), zoom=1.1) for n in range(60))
    events = [event for n, frame in enumerate(frames) for event in detector.process(frame, n / 15)]
    assert {event.action for event in events} == actions
