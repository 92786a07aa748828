import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from support.mqtt import Broker
from support.network import free_port
from support.processes import Process, plain_subscriber, posecue_command, run_posecue
from support.rtsp import RtspServer
from support.videos import ffmpeg, write_scene

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch) -> Path:
    """Keeps every test out of the user's own event logs, models, cache and browser."""
    monkeypatch.setenv("XDG_DATA_HOME", str(home := tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("BROWSER", "true")
    return home / "posecue"


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """The folder of real clips, which is not part of the project."""
    beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("POSECUE_DATA", beside_checkout))
    if not folder.is_dir():
        pytest.skip(f"no real clips in {folder}; set POSECUE_DATA to their folder")
    return folder


def _require(program: str) -> None:
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not on PATH")


@pytest.fixture(scope="session")
def needs_ffmpeg() -> None:
    _require("ffmpeg")


@pytest.fixture
def rtsp_server(needs_ffmpeg, tmp_path):
    _require("mediamtx")
    with RtspServer(tmp_path) as server:
        yield server


@pytest.fixture
def broker(tmp_path):
    _require("mosquitto")
    with Broker(tmp_path) as broker:
        yield broker


# Not for the whole session, as Playwright keeps an event loop running on this thread.
@pytest.fixture(scope="module")
def browser():
    _require("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def endpoint() -> str:
    return f"tcp://127.0.0.1:{free_port()}"


@pytest.fixture
def subscriber(endpoint):
    with plain_subscriber(endpoint) as process:
        yield process


@pytest.fixture
def start_posecue():
    """Starts the command line in the background, and kills it after the test if need be."""
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(Process(posecue_command(*arguments)))


@pytest.fixture(scope="session")
def waving_scene():
    from posecue.synthetic import scripted_scene

    return scripted_scene(["wave_both"], seconds=5.0)


@pytest.fixture(scope="session")
def waving_video(waving_scene, tmp_path_factory) -> Path:
    return write_scene(waving_scene, tmp_path_factory.mktemp("scene") / "waving.mp4")


_KEY_FRAME_A_SECOND = ("-force_key_frames", "expr:gte(t,n_forced)", "-preset", "veryfast")


@pytest.fixture(scope="session")
def long_video(needs_ffmpeg, waving_video, tmp_path_factory):
    """15 s of waving, which `short_pieces` makes long."""
    path = tmp_path_factory.mktemp("long") / "long.mp4"
    ffmpeg("-stream_loop", 2, "-i", waving_video, *_KEY_FRAME_A_SECOND, path)
    return path


@pytest.fixture
def short_pieces(monkeypatch):
    from posecue.scanning import pieces, sharing

    monkeypatch.setattr(pieces, "PIECE_SECONDS", 3.5)
    monkeypatch.setattr(pieces, "LONGEST_UNCUT_SECONDS", 8)
    monkeypatch.setattr(sharing, "WORTHWHILE_SECONDS", 0)


@pytest.fixture(scope="session")
def gestures(tmp_path_factory):
    """Bare folders: three figures for each of two actions, and one who stands about."""
    from posecue.synthetic import scripted_scene

    top = tmp_path_factory.mktemp("gestures")
    for folder, script, seeds in (("hello", "wave", 3), ("bravo", "clap", 3), ("none", "idle", 1)):
        (top / folder).mkdir()
        for seed in range(seeds):
            write_scene(scripted_scene([script], 2.0, seed), top / folder / f"{seed}.mp4")
    (top / "hello" / ".DS_Store").write_bytes(b"\0")
    return top


@pytest.fixture(scope="session")
def trained(gestures, tmp_path_factory):
    """What `posecue train` printed for the gestures, and the folder with its model.npz."""
    folder = tmp_path_factory.mktemp("trained")
    options = ("-o", folder / "model.npz", "--json")
    return run_posecue("train", gestures, *options, XDG_CACHE_HOME=str(folder / "cache")), folder
