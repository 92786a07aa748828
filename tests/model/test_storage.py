import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posecue import Detector, Model
from posecue.errors import ModelError
from posecue.model.action import SCENE_MAP_SIZE
from posecue.model.model import BUNDLED_PATH
from posecue.synthetic import scripted_scene
from support.pictures import sliding


class Members(dict):
    def __repr__(self):
        return "members"  # Hypothesis would print megabytes.


@pytest.fixture(scope="module")
def members(tmp_path_factory):
    """The files within a model of one action."""
    path, bundled = tmp_path_factory.mktemp("model") / "one.npz", Model.bundled()
    replace(bundled, actions=bundled.actions[2:3]).save(path)
    with zipfile.ZipFile(path) as file:
        return Members({name: file.read(name) for name in file.namelist()})


def written(path, members):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def test_the_bundled_model_is_small_and_knows_nine_actions():
    assert BUNDLED_PATH.stat().st_size < 4 << 20
    assert Model.bundled().action_names == [
        *("wave", "wave_both", "clap", "box", "walk", "run"),
        *("sit_down", "stand_up", "fall"),
    ]
    assert all(action.templates.parts == 5 for action in Model.bundled().actions)


def test_saving_what_was_loaded_gives_the_same_contents(tmp_path):
    Model.bundled().save(tmp_path / "copy")
    with zipfile.ZipFile(tmp_path / "copy") as copy, zipfile.ZipFile(BUNDLED_PATH) as original:
        assert copy.namelist() == original.namelist()
        assert all(copy.read(name) == original.read(name) for name in copy.namelist())
    assert [path.name for path in tmp_path.iterdir()] == ["copy"]


def test_scene_maps_and_odd_names_survive(tmp_path):
    bundled = Model.bundled()
    scene_map = np.random.default_rng(0).random((5, *SCENE_MAP_SIZE), np.float32)
    action = replace(bundled.actions[0], name="../é 動", scene_map=scene_map, repeats=False)
    replace(bundled, actions=(action,)).save(tmp_path / "m.npz")
    (loaded,) = Model.load(tmp_path / "m.npz").actions
    assert (loaded.name, loaded.repeats) == ("../é 動", False)
    assert (loaded.scene_map == scene_map).all()


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("posecue.model.archive.fsync", full_disk)
    (tmp_path / "m.npz").write_bytes(b"old")
    with pytest.raises(ModelError, match="No space left"):
        Model.bundled().save(tmp_path / "m.npz")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("content", [b"", b"text", BUNDLED_PATH.read_bytes()[:9000]], ids=len)
def test_other_files_are_named_in_one_line(tmp_path, content):
    (tmp_path / "m.npz").write_bytes(content)
    with pytest.raises(ModelError, match=r"m\.npz: not a posecue model, or damaged$"):
        Model.load(tmp_path / "m.npz")


def test_a_version_1_file_opens_and_detects():
    model = Model.load(Path(__file__).with_name("version_1.npz"))
    assert (model.action_names, model.judge) == (["wave_both"], None)
    scene, detector = scripted_scene(["wave_both"], 2.0), Detector(model)
    events = [e for t in np.arange(20) / 10 for e in detector.process(scene.frame(t), t)]
    assert [(event.type, event.action) for event in events[:1]] == [("start", "wave_both")]


def test_some_of_a_models_actions_keep_their_verdicts(tmp_path):
    bundled = Model.bundled()
    replace(bundled, actions=bundled.actions[::-2]).save(tmp_path / "m.npz")
    histories = np.random.default_rng(0).integers(0, 99, (1, 12, 12, 32), np.uint8)
    verdicts = Model.load(tmp_path / "m.npz").judge.verdicts(histories, np.ones((1, 5)))
    expected = bundled.judge.verdicts(histories, np.ones((1, 9)))[:, ::-2]
    assert verdicts == pytest.approx(expected, abs=1e-4)


def test_a_newer_format_says_so(tmp_path, members):
    header = json.dumps(json.loads(members["header.json"]) | {"version": 3})
    with pytest.raises(ModelError, match="needs a newer posecue"):
        Model.load(written(tmp_path / "m.npz", members | {"header.json": header}))


@pytest.mark.parametrize("bias", [np.zeros(3), np.full((6, 2), np.nan), np.full((6, 2), None)])
def test_a_wrong_array_is_named(tmp_path, members, bias):
    with pytest.raises(ModelError, match="actions/0/bias"):
        Model.load(written(tmp_path / "m.npz", members | {"actions/0/bias.npy": npy(bias)}))


def test_a_zip_bomb_is_refused_unread(tmp_path, members, monkeypatch):
    monkeypatch.setattr("posecue.model.archive.LARGEST_BYTES", 1000)
    with pytest.raises(ModelError, match="unpacks to more than"):
        Model.load(written(tmp_path / "m.npz", members))


@settings(max_examples=60)
@given(st.data())
def test_a_tampered_model_is_refused_or_runs(tmp_path_factory, members, data):
    name = data.draw(st.sampled_from(sorted(members)))
    if name.endswith(".npy") and data.draw(st.booleans()):
        value = data.draw(st.sampled_from([0, -1, 0.5, 5e4, -5e4]))
        content = npy(np.full_like(np.load(io.BytesIO(members[name])), value))
    else:
        content = bytearray(members[name])
        content[data.draw(st.integers(0, min(len(content), 600) - 1))] = data.draw(
            st.integers(0, 255)
        )
    path = written(tmp_path_factory.getbasetemp() / "m.npz", members | {name: bytes(content)})
    try:
        detector = Detector(Model.load(path))
    except ModelError as error:
        assert str(error).startswith(str(path))
        return
    frames = sliding(0, 4, 0, count=5)
    events = [e for i, frame in enumerate(frames) for e in detector.process(frame, i / 10)]
    events += detector.finish()
    assert all(0 <= edge <= 1 for event in events for edge in (*event.box, event.score))
