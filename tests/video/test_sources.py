import pytest

from posecue.errors import UsageError
from posecue.video.sources import parse_sources, source_of
from posecue.video.tape import Tape


def test_sources_get_distinct_names_without_secrets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a=b 12:30@home.mp4").touch()
    expected = {
        "0": ("webcam0", True),
        "door=rtsp://me:hush@127.0.0.1/1": ("door", True),
        "rtsp://me:hu=sh@127.0.0.1/1": ("127.0.0.1", True),
        "http://127.0.0.1/video?password=hush": ("127.0.0.1-2", True),
        "clips/door.mp4": ("door-2", False),
        "a=b 12:30@home.mp4": ("a=b 12:30@home", False),
        "up/stairs=1": ("up/stairs", True),
    }
    sources = parse_sources(list(expected))
    assert [(source.name, source.live) for source in sources] == list(expected.values())
    assert "hush" not in repr(sources)


@pytest.mark.parametrize(
    "texts", [["a=0", "a=1"], ["door="], [""], ["me:hush@cam/1"], ["cam/user=me&password=hush"]]
)
def test_wrong_sources_are_refused(texts):
    with pytest.raises(UsageError) as raised:
        parse_sources(texts)
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(
    ("target", "setting"),
    [
        ("0", {"tape": Tape(1)}),
        ("0", {"login": ("me", "hush")}),
        ("clip.mp4", {"login": ("me", "hush")}),
        ("clip.mp4", {"transport": "udp"}),
        ("http://me:hush@127.0.0.1/", {"transport": "udp"}),
    ],
)
def test_a_setting_that_cannot_apply_is_refused(target, setting):
    with pytest.raises(UsageError) as raised:
        source_of(target, "door", **setting)
    assert "hush" not in str(raised.value)
