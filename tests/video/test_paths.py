from posecue.names import printable_path
from posecue.video.paths import find_videos


def test_a_folder_gives_its_videos_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.MP4", "a.avi", "notes.txt", "._a.avi", "day/c.mkv", ".cache/d.mp4", "bare/e"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    errors = []
    assert find_videos(".", errors.append) == ["./a.avi", "./b.MP4", "./day/c.mkv"]
    assert find_videos("bare/e", errors.append) == ["bare/e"]
    assert find_videos("bare", errors.append) == []
    assert list(map(str, errors)) == ["bare: no video files in this folder"]


def test_a_name_that_is_not_unicode_becomes_printable():
    assert printable_path("caf\udce9.mp4") == "caf\ufffd.mp4"
