import pytest

from posecue.synthetic import scripted_scene
from support.videos import write_scene


@pytest.fixture(scope="session")
def gestures(tmp_path_factory):
    """Bare folders: three figures for each of two actions, and one who stands about."""
    top = tmp_path_factory.mktemp("gestures")
    for folder, script, seeds in (("hello", "wave", 3), ("bravo", "clap", 3), ("none", "idle", 1)):
        (top / folder).mkdir()
        for seed in range(seeds):
            write_scene(scripted_scene([script], 2.0, seed), top / folder / f"{seed}.mp4")
    (top / "hello" / ".DS_Store").write_bytes(b"\0")
    return top
