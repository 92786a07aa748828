import pytest

from posecue.datasets import ActionTraits, read_dataset


def test_stray_files_nesting_and_upper_case_are_ordinary(tmp_path, put, spans):
    for name in ("wave/a.MP4", "wave/outdoors/b.mp4", "None/c.mp4"):
        put(name)
    for name in (".DS_Store", "wave/._a.MP4", "wave/Thumbs.db", "__MACOSX/wave/a.mp4"):
        put(name, "junk")
    put("wave/aM01.XML", "<NonRealTimeMeta/>")
    (tmp_path / "wave/loop").symlink_to(tmp_path)
    assert spans() == [("a", "wave"), ("b", "wave")]
    assert len(read_dataset(tmp_path).videos) == 3


def test_settings_need_no_list_of_clips(tmp_path, put):
    put("cafe\u0301/a.mp4")
    put("posecue.json", {"actions": {"caf\u00e9": {"mirror": False}}, "one_camera": True})
    dataset = read_dataset(tmp_path)
    assert dataset.actions == {"caf\u00e9": ActionTraits(mirror=False)}
    assert dataset.one_camera


def test_every_problem_has_a_line(tmp_path, put, refusal):
    for name in ("sit down/a.mp4", "sit_down/b.mp4", "loose.mp4", "new\nline/c.mp4"):
        put(name)
    put("wave/broken.mp4", "junk")
    put("clap/notes.txt", "")
    lines = refusal().splitlines()
    causes = ["loose.mp4: move", "clap: this action has no clip", "printable", "spelt", "broken"]
    assert all(cause in line for cause, line in zip(causes, lines, strict=True))
    assert all(line.startswith(str(tmp_path)) for line in lines)


@pytest.mark.parametrize("folders", [("data/wave", "data/clap"), ("train/wave", "test/wave")])
def test_a_path_one_level_too_high_is_not_taken_for_actions(put, refusal, folders):
    for folder in folders:
        put(f"{folder}/a.mp4")
    assert "looks like a data set" in refusal()


def test_what_is_no_data_set_is_named(tmp_path, put, refusal):
    assert "no example of any action" in refusal()
    assert "no such file" in refusal(tmp_path / "gone")
    assert "unpack" in refusal(put("export.zip", "PK"))
