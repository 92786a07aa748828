import shutil
from dataclasses import replace

import pytest

from posecue import Model, clips
from posecue.datasets import read_dataset
from posecue.messaging.keys import add_subscriber
from posecue.synthetic import scripted_scene
from support.motions import write_classes
from support.pages import TOP
from support.rtsp import PASSWORD
from support.stand_ins import StandIns
from support.videos import write_scene


@pytest.fixture(scope="session")
def named_files(tmp_path_factory):
    """What the examples take for granted. One that names a new file needs it made here."""
    top = tmp_path_factory.mktemp("named")
    for name, script, seconds in (("clip", "wave", 3.0), ("lesson", "clap", 6.0)):
        write_scene(scripted_scene([script], seconds), top / f"{name}.mp4")
    for name in ("new", "match"):
        shutil.copy(top / "clip.mp4", top / f"{name}.mp4")
    (top / "clips/wave").mkdir(parents=True)
    for seed in range(2):
        write_scene(scripted_scene(["wave"], 1.2, seed), top / f"clips/wave/{seed}.mp4")
    for name in ("data", "held_out"):
        shutil.copytree(top / "clips", top / name)

    # It lacks `clap`, so that the lesson is new to it.
    bundled = Model.bundled()
    actions = tuple(action for action in bundled.actions if action.name != "clap")
    replace(bundled, actions=actions).save(top / "mine.npz")
    sports = read_dataset(write_classes(top / "sports", ["left", "right"], range(2)))
    options, cache = clips.Options(gaussians=4), tmp_path_factory.mktemp("cache")
    clips.train(sports, options, cache).save(top / "sports.npz")

    shutil.copy(add_subscriber(top / "keys", "earlier"), top / "laptop.key")
    lines = (TOP / "examples/cameras.toml").read_text().splitlines(keepends=True)
    (top / "cameras.toml").write_text("".join(line for line in lines if not line.startswith("#")))
    return top


@pytest.fixture
def folder(named_files, tmp_path, monkeypatch):
    """Where a reader tries one example."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("DOOR_PASSWORD", "LIVING_ROOM_PASSWORD"):
        monkeypatch.setenv(name, PASSWORD)
    return shutil.copytree(named_files, tmp_path / "reader")


@pytest.fixture
def stand_ins(folder, endpoint, request):
    with StandIns(folder, endpoint, lambda: request.getfixturevalue("rtsp_server")) as stand_ins:
        yield stand_ins
