import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import posecue
from posecue.datasets import DataError, read_dataset
from posecue.synthetic import scripted_scene
from posecue.training import Options, judge_learning, train
from posecue.video.writing import write_video
from support.processes import posecue_command
from support.videos import write_scene


def run(*arguments, **options):
    return subprocess.run(posecue_command(*arguments), capture_output=True, text=True, **options)


def test_the_command_reports_its_model_and_leaves_no_frames_behind(trained):
    result, folder = trained
    assert result.returncode == 0, result.stderr
    assert json.loads(result.stdout)["actions"] == ["bravo", "hello"]
    assert "Learning actions" in result.stderr
    assert list((folder / "cache" / "posecue").iterdir()) == []


@pytest.mark.parametrize(
    ("script", "found"), [("wave", ["hello"]), ("clap", ["bravo"]), ("idle", [])]
)
def test_bare_clips_teach_actions_to_find_in_another_figure(trained, tmp_path, script, found):
    model = posecue.Model.load(trained[1] / "model.npz")
    # This figure waves overhead, as the three in training do. A wave from the elbow is not learned.
    video = write_scene(scripted_scene([script], 3.0, seed=6), tmp_path / "new.mp4")
    assert [event.action for event in posecue.scan(video, model)] == found
    assert all(action.repeats for action in model.actions)


def test_an_interrupted_run_resumes_and_gives_the_very_same_model(trained, gestures, tmp_path):
    shares = []

    def progress(stage, share):
        assert type(share) in (int, float)  # The live page cannot encode NumPy's.
        if stage == "Learning actions":
            shares.append(share)
            if len(shares) == 4:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(read_dataset(gestures), cache=tmp_path, progress=progress)
    train(read_dataset(gestures), cache=tmp_path, progress=progress).save(tmp_path / "again.npz")
    assert shares[4] == shares[3] > 0
    assert (tmp_path / "again.npz").read_bytes() == (trained[1] / "model.npz").read_bytes()


def test_an_action_with_nobody_in_view_is_named(tmp_path):
    (tmp_path / "data" / "ghost").mkdir(parents=True)
    frames = [(i / 15, np.full((120, 160, 3), 90, np.uint8)) for i in range(15)]
    write_video(tmp_path / "data" / "ghost" / "empty.mp4", frames)
    with pytest.raises(DataError, match="ghost: no clip shows a moving person"):
        train(read_dataset(tmp_path / "data"), cache=tmp_path / "cache")


def test_the_output_never_replaces_a_file_that_is_no_model(gestures):
    video = gestures / "hello" / "0.mp4"
    before = video.read_bytes()
    result = run("train", gestures, "-o", video)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert video.read_bytes() == before


def test_one_clip_is_enough_to_train(gestures, tmp_path):
    dataset = read_dataset(gestures)
    video = next(v for v in dataset.videos if v.path.parent.name == "hello")
    single = replace(dataset, videos=(video,), actions={"hello": dataset.actions["hello"]})
    model = train(single, Options(poses=2), tmp_path)
    assert [event.action for event in posecue.scan(video.path, model)] == ["hello"]


def test_with_enough_clips_a_judge_is_trained_and_names_another_figures_action(
    gestures, tmp_path, monkeypatch
):
    monkeypatch.setattr(judge_learning, "FEWEST_CLIPS", 2)
    model = train(read_dataset(gestures), cache=tmp_path)
    assert model.judge and not any(action.likeness for action in model.actions)
    for script, found in (("wave", ["hello"]), ("clap", ["bravo"]), ("idle", [])):
        video = write_scene(scripted_scene([script], 3.0, seed=6), tmp_path / f"{script}.mp4")
        assert [event.action for event in posecue.scan(video, model)] == found
