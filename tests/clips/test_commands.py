import numpy as np
import pytest

from posecue.video import read_file
from support.motions import MOTIONS, pictures, write_classes, write_clip
from support.processes import json_lines, run_posecue


@pytest.fixture(scope="module")
def turning(tmp_path_factory):
    """A second to the right, and a second back."""
    there = pictures(8, MOTIONS["right"], count=25)
    return write_clip(tmp_path_factory.mktemp("video") / "turning.mp4", there + there[::-1])


def test_two_classes_of_three_clips_from_training_to_report(tmp_path):
    data = write_classes(tmp_path / "data", ["left", "right"], range(3))
    new = write_classes(tmp_path / "new", ["left", "right"], [9])
    model, page = tmp_path / "model.npz", tmp_path / "report.html"
    trained = run_posecue(
        "clips", "train", data, "-o", model, "--json", XDG_CACHE_HOME=str(tmp_path)
    )
    assert json_lines(trained.stdout) == [{"model": str(model), "labels": ["left", "right"]}]
    assert not any((tmp_path / "posecue").iterdir())

    (broken := new / "left" / "0.mp4").write_text("no video")
    result = run_posecue("clips", "classify", new, "--model", model, "--json")
    assert result.returncode == 1 and str(broken) in result.stderr
    lines = json_lines(result.stdout)
    assert [list(line) for line in lines] == [["source", "label", "scores"]] * 2
    assert [line["label"] for line in lines] == ["left", "right"]

    result = run_posecue("clips", "eval", new, "--model", model, "--report", page, "--json")
    [report] = json_lines(result.stdout)
    assert (result.returncode, report["accuracy"], len(report["failures"])) == (1, 1.0, 1)
    assert "Confusion" in page.read_text()


def test_windows_are_labelled_and_rendered(turning, clip_model_path, tmp_path):
    options = "--model", clip_model_path, "--window", 1, "--render", tmp_path / "out.mp4", "--json"
    lines = json_lines(run_posecue("clips", "classify", turning, *options).stdout)
    found = [(line["start"], line["end"], line["label"]) for line in lines]
    assert found == [(0, 0.96, "right"), (1, 1.96, "left")]
    images = [frame.bgr().astype(int) for frame in read_file(tmp_path / "out.mp4")]
    redness = images[20][..., 2] - images[20][..., 0]
    assert len(images) == 50 and np.sum(redness < -40) > 300
    assert np.median(np.argwhere(redness > 80), axis=0) == pytest.approx((92, 195), abs=20)


def test_mistakes_are_one_line(turning, clip_data, clip_model_path):
    classify = "clips", "classify", turning, "--model", clip_model_path
    for arguments, status, text in [
        ((*classify, "--window", "nan"), 2, "a window must be"),
        ((*classify, "--render", turning), 2, "is the input"),
        (classify[:3], 2, "--model"),
        (("clips", "train", clip_data, "-o", turning), 2, "not a clip model"),
        (("scan", turning, "--model", clip_model_path), 1, "it is a clip model"),
    ]:
        result = run_posecue(*arguments)
        [line] = result.stderr.splitlines()
        assert (result.returncode, result.stdout) == (status, "") and text in line
