import shutil

import pytest

import posecue
from posecue.scanning import Scanner
from posecue.video import Frame, read_file
from support.videos import cut_short, overlap


def test_a_file_gives_one_end_event_on_the_actor(waving_video, waving_scene):
    [event] = posecue.scan(waving_video)
    [truth] = waving_scene.truth
    assert (event.type, event.action, event.position) == ("end", "wave_both", 1)
    assert event.source == str(waving_video)
    assert 0 <= event.start < event.time <= waving_scene.seconds
    assert overlap(event.box, truth.box(event.time)) > 0.3


def test_a_folder_is_scanned_to_its_end_before_failures_are_raised(
    needs_ffmpeg, waving_video, tmp_path
):
    cut = cut_short(waving_video, tmp_path / "a.mp4", share=0.85)
    whole = shutil.copy(waving_video, tmp_path / "b.mp4")
    found = []
    with pytest.raises(posecue.PosecueError, match=r"a\.mp4: the file is cut short"):
        for event in posecue.scan(tmp_path):
            found.append((event.position, event.source))
    assert found == [(1, str(cut)), (2, str(whole))]


def test_no_action_spans_a_break_in_the_video(waving_video, waving_scene):
    middle = waving_scene.seconds / 2
    frames = (Frame(f.time, f.picture, int(f.time >= middle)) for f in read_file(waving_video))
    before, after = (event for event in Scanner().events("", frames) if event.type == "end")
    assert before.time < middle <= after.start
