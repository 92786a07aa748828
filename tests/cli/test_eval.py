import json
import shutil

import pytest

from support.processes import json_lines, run_posecue
from support.videos import write_pattern

ODD_NAME = "[bold]<i>$_{$"


@pytest.fixture
def folders(waving_video, tmp_path):
    data = tmp_path / "data"
    for name in ("wave_both", "none"):
        (data / name).mkdir(parents=True)
    shutil.copy(waving_video, data / "wave_both")
    write_pattern(data / "none" / "noise.mp4", frames=10)
    return data


def test_bare_folders_give_accuracy_and_no_ap(folders):
    result = run_posecue("eval", folders, "--json")
    [report] = json_lines(result.stdout)
    assert result.returncode == 0
    assert (report["accuracy"], report["false_per_hour"]) == (1, 0)
    assert report["video_map"] == {"0.2": None, "0.5": None}
    assert report["cuboid_map"] is report["pcp"] is None
    assert "clap" in report["only_in_model"]


def test_names_stay_text_in_the_terminal_and_the_page(folders, tmp_path):
    (folders / ODD_NAME).mkdir()
    write_pattern(folders / ODD_NAME / "noise.mp4", frames=12)
    page = tmp_path / "report.html"
    result = run_posecue("eval", folders, "--report", page)
    assert result.returncode == 0
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["accuracy", "66.7%"] in rows
    assert ["cuboid", "mAP", "n/a"] in rows
    assert [ODD_NAME, "1", "0", "none", "(1)"] in rows
    assert f"always missed: {ODD_NAME}" in result.stdout
    html = page.read_text()
    assert "[bold]&lt;i&gt;$_{$" in html and "<i>" not in html
    assert "data:image/png" in html


def test_each_broken_video_gets_a_line(folders):
    for name in ("first.mp4", "second.mp4"):
        (folders / "none" / name).write_text("not a video")
    result = run_posecue("eval", folders, "--json")
    first, second = result.stderr.splitlines()
    assert json.loads(result.stdout)["accuracy"] == 1
    assert result.returncode == 1
    assert "first.mp4" in first and "second.mp4" in second


def test_a_report_never_replaces_someone_elses_file(tmp_path):
    page = tmp_path / "index.html"
    page.write_text("mine")
    result = run_posecue("eval", tmp_path, "--report", page)
    assert (result.returncode, page.read_text()) == (2, "mine")
