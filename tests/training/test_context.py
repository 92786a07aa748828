"""Two actions that share one movement, told apart by place; and training from annotations."""

import numpy as np
import pytest

import posecue
from posecue.datasets import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.synthetic import scripted_scene
from posecue.training import train
from posecue.video.writing import write_video

SHIFTS = {"at_door": -80, "at_desk": 80}


def filmed(folder, action, seed):
    """Boxes on three keyframes, with a weak object beside the feet."""
    scene, shift = scripted_scene(["wave_both"], 2.0, seed), SHIFTS[action]
    path = folder / f"{action}{seed}.mp4"
    frames = ((t, np.roll(scene.frame(t), shift, axis=1)) for t in np.arange(30) / 15)
    write_video(path, ((t, np.dstack([frame] * 3)) for t, frame in frames))
    x = 0.5 + shift / 320
    box, mat = (x - 0.15, 0.2, x + 0.15, 0.9), (x - 0.05, 0.85, x + 0.05, 0.95)
    keyframes = tuple(Keyframe(time, box, objects={"mat": mat}) for time in (0.4, 1.0, 1.6))
    return LabelledVideo(path, (Performance(action, (0, 1.9), keyframes),))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("places")
    videos = tuple(filmed(folder, action, seed) for action in SHIFTS for seed in range(3))
    actions = dict.fromkeys(SHIFTS, ActionTraits(repeats=True))
    train(Dataset(videos, actions, frozenset(["mat"]), one_camera=True), cache=folder).save(
        folder / "m.npz"
    )
    return posecue.Model.load(folder / "m.npz")


@pytest.mark.parametrize("action", SHIFTS)
def test_the_place_names_the_action_and_the_object_is_reported(model, tmp_path, action):
    video = filmed(tmp_path, action, seed=9)
    (event,) = posecue.scan(video.path, model)
    assert event.action == action
    mat = video.performances[0].keyframes[0].objects["mat"]
    assert event.parts["mat"] == pytest.approx(mat, abs=0.15)
