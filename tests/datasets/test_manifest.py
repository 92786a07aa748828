import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posecue.datasets import (
    ActionTraits,
    Dataset,
    Keyframe,
    LabelledVideo,
    Performance,
    read_dataset,
    write_dataset,
)
from posecue.skeleton import Joint
from posecue.video.writing import write_video
from support.videos import ffmpeg


def listing(**performance):
    return {"videos": [{"path": "a.mp4", "performances": [{"action": "wave", **performance}]}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_documented_example_as_windows_saves_it(tmp_path, put, spans, encoding):
    page = (Path(__file__).parents[2] / "docs/datasets.md").read_text()
    example = re.findall(r"```json\n(.*?)```", page, re.DOTALL)[1].replace("/", "\\\\")
    (tmp_path / "posecue.json").write_text(example, encoding, newline="\r\n")
    for name in ("empty_room", "bob", "ann"):
        put(f"clips/{name}.mp4")
    assert spans() == [("bob", "wave", 5, 38), ("ann", "drink", 10, 40)]
    [keyframe] = read_dataset(tmp_path).videos[2].performances[0].keyframes
    assert keyframe.box == pytest.approx((20 / 96, 8 / 64, 50 / 96, 60 / 64))
    assert keyframe.joints[Joint.RIGHT_WRIST] == pytest.approx((28 / 96, 22 / 64))


def test_frames_become_the_videos_own_times(tmp_path, put):
    image = np.zeros((64, 96, 3), np.uint8)
    write_video(tmp_path / "a.mp4", [(time, image) for time in (0, 0.1, 0.2, 0.9, 1.0, 1.1)])
    dataset = read_dataset(put("mine.json", listing(frames=[1, 3])))
    assert dataset.videos[0].performances[0].span == pytest.approx((0.1, 0.9))


@pytest.mark.parametrize(
    ("performance", "cause"),
    [
        ({"secnds": [0, 1]}, "unknown field `secnds`"),
        ({"frames": [0, 50]}, "0 to 49"),
        ({"seconds": [0, 30]}, "not within"),
        ({"seconds": [0, float("nan")]}, "not within"),
        ({"seconds": [1, 0.5]}, "must end after"),
        ({"seconds": [0, 1], "frames": [0, 9]}, "not both"),
        ({"action": "None"}, "no action"),
        ({"frames": [0, 9], "keyframes": [{"frame": 10}]}, "outside the span"),
        ({"keyframes": [{"frame": 1}, {"frame": 1}]}, "two keyframes"),
        ({"keyframes": [{}]}, "`frame` or `time`"),
        ({"keyframes": [{"frame": 1, "box": [50, 9, 20, 40]}]}, "is empty"),
        ({"keyframes": [{"frame": 1, "box": [0.1, 0.1, 0.5, 0.9]}]}, "not fractions"),
        ({"keyframes": [{"frame": 1, "box": [100, 9, 120, 40]}]}, "outside the 96x64"),
        ({"keyframes": [{"frame": 1, "joints": {"hed": [5, 5]}}]}, "'hed' is no joint"),
    ],
)
def test_mistakes_are_named_with_their_place(put, refusal, performance, cause):
    put("a.mp4")
    file = put("posecue.json", listing(**performance))
    [line] = refusal().splitlines()
    assert line.startswith(f"{file}: videos[0]")
    assert cause in line


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"videos": [],\n}', "line 2"),
        ('{"videos": [], "videos": []}', "occurs twice"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ({**listing(), "actions": {"clap": {}}}, "'clap' has settings but no clip"),
        ({**listing(), "weak_objects": ["cup"]}, "on no keyframe"),
        ({"videos": listing()["videos"] * 2}, "also labelled"),
        ({"videos": [{"path": "gone.mp4"}]}, "gone.mp4: no such file"),
    ],
)
def test_unusable_files_are_refused(put, refusal, content, cause):
    put("a.mp4")
    put("posecue.json", content)
    assert cause in refusal()


def test_pixels_are_the_files_own_even_if_not_square(tmp_path, put, clip, needs_ffmpeg):
    ffmpeg("-i", clip, "-vf", "setsar=2", tmp_path / "a.mp4")
    put("posecue.json", listing(keyframes=[{"frame": 0, "box": [0, 0, 48, 32]}]))
    assert read_dataset(tmp_path).videos[0].performances[0].keyframes[0].box == (0, 0, 0.5, 0.5)


def test_a_huge_file_is_refused_unread(put, refusal):
    with put("posecue.json", "").open("wb") as file:
        file.truncate(1 << 30)
    assert "larger than" in refusal()


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.text("abé/ _", max_size=5), st.none() | st.booleans())
def test_what_is_written_is_read_back(clip, tmp_path_factory, seed, letters, repeats):
    rng = np.random.default_rng(seed)
    action = f"x{letters}x"
    start, time, end = np.sort(rng.uniform(0.2, 1.8, 3))
    box = (*rng.uniform(-0.1, 0.4, 2), *rng.uniform(0.5, 1.1, 2))
    joints = rng.uniform(0.1, 1, (len(Joint), 2))
    joints[rng.permutation(len(Joint))[:5]] = np.nan
    performance = Performance(action, (start, end), (Keyframe(time, box, joints, {"cup": box}),))
    video = LabelledVideo(clip, (performance,), "ann", (0.1, 1.9))
    dataset = Dataset((video,), {action: ActionTraits(repeats)}, frozenset({"cup"}), True)

    copy = read_dataset(write_dataset(dataset, tmp_path_factory.mktemp("copy")))

    assert (copy.actions, copy.weak_objects, copy.one_camera) == (dataset.actions, {"cup"}, True)
    [read] = copy.videos
    assert (read.path.resolve(), read.person, read.extent) == (clip, "ann", (0.1, 1.9))
    [keyframe] = read.performances[0].keyframes
    assert (read.performances[0].span, keyframe.time) == ((start, end), time)
    np.testing.assert_allclose([keyframe.box, keyframe.objects["cup"]], [box, box], atol=1e-4)
    np.testing.assert_allclose(keyframe.joints, joints, atol=1e-4)


def test_a_path_that_no_file_can_have_is_named(put, refusal):
    put("posecue.json", {"videos": [{"path": "a\ud800.mp4"}]})
    assert refusal().endswith(r"videos[0]: no file can have the name 'a\ud800.mp4'")


def test_a_message_spells_out_line_breaks_but_not_narrow_spaces(put, refusal):
    put("posecue.json", {"videos": [{"path": "9.00\u202fAM\n.mov"}]})
    assert "9.00\u202fAM\\n.mov: no such file" in refusal()


def test_a_pipe_is_not_waited_for(tmp_path, refusal):
    os.mkfifo(tmp_path / "posecue.json")
    assert refusal().endswith("posecue.json: it is not a regular file")
