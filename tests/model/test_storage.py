import io
import json
import os
import struct
import tracemalloc
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posecue import Detector, Model
from posecue.clips import ClipModel
from posecue.detection.steps import Stepper
from posecue.errors import ModelError
from posecue.model.action import SCENE_MAP_SIZE
from posecue.model.archive import CLIP_KIND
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

    monkeypatch.setattr("os.fsync", full_disk)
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


def test_a_box_that_is_inside_out_is_refused(tmp_path, members):
    boxes = npy(np.load(io.BytesIO(members["actions/0/boxes.npy"])).take([2, 1, 0, 3], axis=1))
    with pytest.raises(ModelError, match="actions/0/boxes holds a box that is inside out"):
        Model.load(written(tmp_path / "m.npz", members | {"actions/0/boxes.npy": boxes}))


def test_a_zip_bomb_is_refused_unread(tmp_path, members, monkeypatch):
    monkeypatch.setattr("posecue.model.archive.LARGEST_BYTES", 1000)
    with pytest.raises(ModelError, match="unpacks to more than"):
        Model.load(written(tmp_path / "m.npz", members))


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_bomb_that_understates_its_size_is_not_unpacked(tmp_path, compression):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", compression) as file:
        file.writestr("header.json", bytes(8 << 20))
        file.getinfo("header.json").file_size = 100
    (tmp_path / "m.npz").write_bytes(stream.getvalue())
    tracemalloc.start()
    try:
        with pytest.raises(ModelError, match=r"damaged|compressed in a way"):
            Model.load(tmp_path / "m.npz")
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "header", [b"-" * 9000 + b"1", b"{'descr':(),'fortran_order':False,'shape':(1,)}"], ids=len
)
def test_an_array_header_that_trips_numpy_is_damage(tmp_path, members, header):
    array = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header
    with pytest.raises(ModelError, match="damaged"):
        Model.load(written(tmp_path / "m.npz", members | {"actions/0/bias.npy": array}))


def test_an_unknown_key_is_quoted_in_one_line(tmp_path, members):
    header = json.dumps(json.loads(members["header.json"]) | {"geometry": {"a\nb": 1}})
    with pytest.raises(ModelError, match=r"unknown field `a\\nb`"):
        Model.load(written(tmp_path / "m.npz", members | {"header.json": header}))


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "m.npz")
    with pytest.raises(ModelError, match="a pipe or a device"):
        Model.load(tmp_path / "m.npz")


def test_a_model_too_large_to_load_is_not_saved(tmp_path, monkeypatch):
    bundled = Model.bundled()
    monkeypatch.setattr("posecue.model.archive.LARGEST_BYTES", 1 << 20)
    with pytest.raises(ModelError, match="would be over 1 MB"):
        bundled.save(tmp_path / "m.npz")
    assert not any(tmp_path.iterdir())


def test_someone_expected_far_off_the_picture_is_still_found(waving_scene):
    action = Model.bundled().actions[1]
    linking = replace(action.linking, velocity=np.full_like(action.linking.velocity, 6e4))
    stepper = Stepper(replace(Model.bundled(), actions=(replace(action, linking=linking),)))
    sights = [stepper.step(waving_scene.frame(time), time).sight for time in np.arange(5, 14) / 8]
    assert sum(bool(sight and sight.candidates) for sight in sights) >= 3


def test_a_clip_model_with_clusters_enough_to_exhaust_memory_is_refused(tmp_path):
    header = {"kind": CLIP_KIND, "version": 1, "channels": {"shape": {"clusters": 900_000}}}
    with pytest.raises(ModelError, match=r"<= 32768 - at .*clusters"):
        ClipModel.load(written(tmp_path / "m.npz", {"header.json": json.dumps(header)}))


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
