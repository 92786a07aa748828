import shutil
import time
from pathlib import Path

import numpy as np
import pytest

import posecue
from posecue import Model
from posecue.cli.teach_run import teach_live
from posecue.errors import PosecueError, UsageError
from posecue.synthetic import scripted_scene
from posecue.teaching.lesson import Lesson
from posecue.teaching.repetitions import cut_repetitions
from posecue.teaching.requests import Request
from posecue.teaching.workbook import Workbook
from posecue.training.options import no_progress
from posecue.video import read_file
from posecue.video.frame import GreyPicture
from posecue.video.writing import write_video
from support.processes import json_lines, run_posecue
from support.videos import joined, write_scene


def utd(shared_data, action, person):
    return sorted(shared_data.glob(f"clips/utd/a{action}_s{person}_t?.mp4"))


def actions(clip, model):
    return {event.action for event in posecue.scan(clip, model)}


def film(path, frames):
    write_video(path, ((n / 15, GreyPicture(frame).bgr()) for n, frame in enumerate(frames)))
    return path


def test_from_the_terminal_it_is_learned_listed_learned_again_and_removed(
    shared_data, needs_ffmpeg, tmp_path
):
    source = joined([*utd(shared_data, 1, 1), utd(shared_data, 5, 1)[0]], tmp_path / "lesson.mp4")
    model = ["--model", path := tmp_path / "mine.npz"]
    timing = ["--countdown", 0, "--seconds", 12.5, "--other-seconds", 3]
    result = run_posecue("teach", "swipe", "--source", source, *model, *timing, "--json")
    [outcome] = json_lines(result.stdout)
    assert (result.returncode, outcome["clips"]) == (0, 4) and outcome["left_out_score"] > 0.5

    # Five people, as the encoder's output, and so a close call, varies with the kind of processor.
    taught, strangers = Model.load(path), utd(shared_data, 1, "[2-6]")
    found = [clip for clip in strangers if "swipe" in actions(clip, taught)]
    assert len(strangers) == 20 and len(found) >= 15
    for action, name in ((3, "wave"), (4, "clap")):
        assert [actions(clip, taught) for clip in utd(shared_data, action, 1)] == [{name}] * 4
    listed = json_lines(run_posecue("teach", "--list", *model, "--json").stdout)
    assert listed[-1] == {"action": "swipe", "taught": True, "clips": 4}

    # What is put into none/ falls silent.
    shutil.copy(mistake := found[0], tmp_path / "mine-clips/none")
    assert run_posecue("teach", "swipe", "--again", *model).returncode == 0
    assert "swipe" not in actions(mistake, Model.load(path))

    assert run_posecue("train", tmp_path / "mine-clips", "-o", path).returncode == 2
    assert run_posecue("teach", "--remove", "swipe", *model).returncode == 0
    assert Model.load(path).action_names == Model.bundled().action_names
    assert len(Workbook(path).clips("swipe")) == 4


def test_it_says_when_nobody_is_there_or_nobody_moves(tmp_path):
    rng, figure = np.random.default_rng(0), scripted_scene(["idle"], 1.0).frame(0)
    for picture, words in (
        (np.full_like(figure, 120), "nobody was in view"),
        (figure, "no movement"),
    ):
        frames = np.clip(picture + rng.normal(0, 2, (45, *figure.shape)), 0, 255).astype(np.uint8)
        with pytest.raises(PosecueError, match=words):
            cut_repetitions(film(tmp_path / f"{words}.mp4", frames), Model.bundled(), tmp_path)


def test_a_file_is_recorded_from_its_start_however_long_the_preparations(tmp_path, monkeypatch):
    def count(recording, *_):
        raise PosecueError(f"{len(list(read_file(recording)))} frames")

    monkeypatch.setattr(Lesson, "check_kept_clips", lambda _: time.sleep(0.7))
    monkeypatch.setattr("posecue.teaching.session.cut_repetitions", count)
    source = film(tmp_path / "a.mp4", np.full((15, 120, 160), 120, np.uint8))
    workbook, request = Workbook(tmp_path / "m.npz"), Request(name="hello", countdown=0)
    with pytest.raises(PosecueError, match=r"^15 frames"):
        teach_live(workbook, request, str(source), False, False, lambda: False)


def test_an_action_like_a_known_one_is_refused_and_leaves_nothing(tmp_path):
    source = write_scene(scripted_scene(["wave_both"], 7.0), tmp_path / "a.mp4")
    result = run_posecue(
        "teach", "hello", "--source", source, "--countdown", 0, "--model", tmp_path / "m.npz"
    )
    assert result.returncode == 1 and "hello is too like wave_both" in result.stderr
    assert {path.name for path in tmp_path.rglob("*")} == {"a.mp4"}


def test_a_released_model_of_paths_keeps_its_action_and_a_cancelled_lesson_changes_nothing(
    tmp_path, waving_video
):
    path = Path(shutil.copy(Path(__file__).parents[1] / "model/version_1.npz", tmp_path))
    clips = [write_scene(scripted_scene(["clap"], 2.5), tmp_path / f"{n}.mp4") for n in range(2)]
    before, content = actions(waving_video, Model.load(path)), path.read_bytes()

    def cancel(stage, share):
        if stage == "Saving":
            raise PosecueError("cancelled")

    with (workbook := Workbook(path)).opened() as scratch:
        with pytest.raises(PosecueError, match="another lesson"), Workbook(path).opened():
            pass
        with pytest.raises(PosecueError, match="cancelled"):
            Lesson(workbook, "bravo", scratch, cancel).learn(clips)
        assert path.read_bytes() == content and workbook.clips("bravo") == []
        Lesson(workbook, "bravo", scratch, no_progress).learn(clips)
    model = Model.load(path)
    assert actions(waving_video, model) == before == {"wave_both"}
    assert "bravo" in actions(workbook.clips("bravo")[0], model)


@pytest.mark.parametrize(
    "name", ["", "None", "../x", "a/b", ".hidden", "x" * 41, "Wave", "sit down"]
)
def test_a_name_that_cannot_be_a_new_folder_and_action_is_refused(name):
    with pytest.raises(UsageError):
        Workbook().check_new_name(name)


def test_a_model_that_cannot_be_saved_keeps_no_clip(tmp_path, monkeypatch):
    def fail(model, path):
        raise PosecueError("full")

    monkeypatch.setattr(Model, "save", fail)
    with (
        pytest.raises(PosecueError),
        (workbook := Workbook(tmp_path / "m.npz")).opened() as scratch,
    ):
        (scratch / "a.mp4").touch()
        workbook.commit(Model.bundled(), {"new": [scratch / "a.mp4"]})
    assert workbook.clips("new") == []


def test_a_change_goes_through_a_link_and_keeps_the_files_mode(tmp_path):
    Model.bundled().save(real := tmp_path / "real.npz")
    real.chmod(0o600)
    (link := tmp_path / "link.npz").symlink_to(real)
    Workbook(link).remove("box")
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600
    assert "box" not in Model.load(real).action_names


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--remove", "wave", "--model", "typo.npz"], "no such model file"),
        (["--list", "--model", "typo.npz"], "no such model file"),
        (["new", "--source", "63", "--model", "m.npz"], "webcam 63 is missing"),
    ],
)
def test_a_slip_is_named_and_makes_no_file(tmp_path, arguments, words):
    result = run_posecue("teach", *arguments, cwd=tmp_path)
    assert result.returncode == 1 and words in result.stderr.splitlines()[-1]
    assert list(tmp_path.iterdir()) == []
