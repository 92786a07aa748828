import dataclasses
import shutil
import signal
import subprocess
import sys
from itertools import islice, pairwise

import psutil
import pytest
from msgspec.structs import replace

import posecue
from posecue.detection.reporter import Reporter
from posecue.detection.steps import Step
from posecue.pipeline import FrameStepper
from posecue.scanning import Progress, Scanner, pieces
from posecue.scanning.joining import joined
from posecue.scanning.reading import kept_findings, read_piece
from posecue.video import Frame, read_file
from support.processes import json_lines, run_posecue
from support.scans import outcomes
from support.videos import cut_short, ffmpeg, overlap


def workers_alive() -> list[psutil.Process]:
    return [p for p in psutil.Process().children() if "LokyProcess" in " ".join(p.cmdline())]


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
    model = posecue.Model.bundled()
    reporter, steps = Reporter(model, ""), filter(None, map(FrameStepper(model).step, frames))
    events = [event for step in steps for event in reporter.advance(step)] + reporter.finish()
    before, after = (event for event in events if event.type == "end")
    assert before.time < middle <= after.start


def test_a_short_file_gives_the_events_of_a_detector(waving_video):
    detector = posecue.Detector(source=str(waving_video), size=200)
    events = [e for f in read_file(waving_video) for e in detector.process(f.luma(), f.time)]
    ends = [e for e in events + detector.finish() if e.type == "end"]
    assert [replace(e, id="", position=1) for e in ends] == outcomes(waving_video, size=200) != []


@pytest.mark.parametrize("size", [None, 200])
def test_workers_do_not_change_the_events(short_pieces, long_video, waving_video, tmp_path, size):
    for name, video in {"a.mp4": long_video, "c.mp4": waving_video}.items():
        shutil.copy(video, tmp_path / name)
    (tmp_path / "b.mp4").write_text("no video")
    alone = outcomes(tmp_path, workers=1, size=size)
    assert len(alone) >= 3 and "b.mp4: not a video" in alone[-1]
    assert outcomes(tmp_path, workers=2, size=size) == alone


def test_an_action_across_a_cut_is_one_event(short_pieces, long_video, monkeypatch):
    cuts = [piece.start for piece in pieces.pieces_of(str(long_video))][1:]
    in_pieces = outcomes(long_video, workers=1)
    assert cuts and all(any(e.start < cut < e.time for e in in_pieces) for cut in cuts)
    monkeypatch.setattr(pieces, "LONGEST_UNCUT_SECONDS", 100)
    for event, uncut in zip(in_pieces, outcomes(long_video, workers=1), strict=True):
        assert event.action == uncut.action
        assert (event.start, event.time) == pytest.approx((uncut.start, uncut.time), abs=0.5)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv"])
def test_seeking_is_exact(short_pieces, long_video, tmp_path, suffix):
    ffmpeg("-i", long_video, "-c", "copy", "-output_ts_offset", 2, path := tmp_path / f"a{suffix}")
    model = posecue.Model.bundled().at_size(64)
    readings = [(piece, read_piece(model, piece)) for piece in pieces.pieces_of(str(path))]
    steps = list(joined(readings, lambda piece: pytest.fail("the pieces did not fit")))
    times = [frame.time for frame in read_file(path)]
    assert len(readings) > 1 and {step.time for step in steps} <= set(times)
    assert steps[-1].time >= times[-2] and sum(step.starts_afresh for step in steps) == 1


def test_after_a_wrong_seek_the_rest_is_read_in_one_piece(short_pieces, long_video):
    model = posecue.Model.bundled().at_size(64)
    first, second, *_ = pieces.pieces_of(str(long_video))
    astray = dataclasses.replace(second, origin=second.origin + 1.3)
    readings = [(piece, read_piece(model, piece)) for piece in (first, astray)]
    steps = list(joined(readings, lambda piece: read_piece(model, piece)))
    assert all(isinstance(step, Step) for step in steps)
    assert all(0 < b.time - a.time < 0.2 for a, b in pairwise(steps))
    assert steps[-1].time > 14.8


def test_a_file_whose_clock_may_jump_is_one_piece(short_pieces, long_video, tmp_path):
    ffmpeg("-i", long_video, "-c", "copy", tmp_path / "a.ts")
    assert len(list(pieces.pieces_of(str(tmp_path / "a.ts")))) == 1


@pytest.mark.parametrize("fault", ["cut short", "damaged"])
def test_a_faulty_long_file_gives_its_events_and_one_error(
    short_pieces, long_video, tmp_path, fault
):
    path = cut_short(long_video, tmp_path / "a.mp4", share=0.8 if fault == "cut short" else 1)
    if fault == "damaged":
        data = bytearray(path.read_bytes())
        middle, length = len(data) // 2, len(data) // 20
        data[middle : middle + length] = bytes(length)
        path.write_bytes(data)
    with pytest.raises(posecue.PosecueError, match=fault) as unscanned:
        list(read_file(path))
    *events, error = outcomes(path, workers=2)
    assert error == str(unscanned.value) and events[-1].time > 9
    assert [*events, error] == outcomes(path, workers=1)


def test_stopping_ends_open_events_and_the_workers(short_pieces, long_video):
    events = []
    scanner = Scanner(posecue.Model.bundled(), 2, should_stop=lambda: bool(events))
    for outcome in scanner.outcomes([str(long_video)] * 3):
        if not isinstance(outcome, Progress):
            assert workers_alive()
            events.append(outcome)
    assert [event.type for event in events] == ["start", "end"]
    assert not workers_alive()


def test_the_work_of_killed_workers_is_not_lost(short_pieces, long_video):
    events = []
    for outcome in Scanner(posecue.Model.bundled(), 2).outcomes([str(long_video)]):
        if isinstance(outcome, Progress) and not outcome.share:
            workers_alive()[0].kill()
        elif isinstance(outcome, posecue.Event) and outcome.type == "end":
            events.append(replace(outcome, id=""))
    assert events == outcomes(long_video, workers=1)


def test_a_short_job_starts_no_workers(waving_video):
    assert [workers_alive() for _ in posecue.scan(waving_video, workers=2)] == [[]]


def test_a_script_needs_no_main_guard(waving_video, tmp_path):
    for name in "ab":
        shutil.copy(waving_video, tmp_path / f"{name}.mp4")
    (tmp_path / "script.py").write_text(
        "import posecue.scanning.sharing\n"
        "posecue.scanning.sharing.WORTHWHILE_SECONDS = 0\n"
        "print('began')\n"
        "for event in posecue.scan('.', workers=2): print(event.source)\n"
    )
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (result.stdout.split(), result.stderr) == ([b"began", b"./a.mp4", b"./b.mp4"], b"")


@pytest.mark.parametrize("options", [{"size": 63}, {"size": 1025}, {"size": 240.5}, {"workers": 0}])
def test_impossible_options_are_refused(waving_video, options):
    with pytest.raises(posecue.PosecueError, match="must be"):
        list(posecue.scan(waving_video, **options))


def test_a_larger_size_finds_a_smaller_person(needs_ffmpeg, waving_video, tmp_path):
    ffmpeg("-i", waving_video, "-vf", "scale=-2:110,pad=800:720:300:300", tmp_path / "far.mp4")
    assert not outcomes(tmp_path)
    assert [event.action for event in outcomes(tmp_path, size=720)] == ["wave_both"]


def test_long_files_that_cannot_be_cut_are_shared_whole(
    short_pieces, long_video, tmp_path, monkeypatch
):
    for name in "abc":
        ffmpeg("-i", long_video, "-c", "copy", tmp_path / f"{name}.ts")
    alone = outcomes(tmp_path, workers=1)
    monkeypatch.setattr(pieces, "LONG_PIECE_SECONDS", 5)
    assert outcomes(tmp_path, workers=2) == alone and len(alone) >= 3
    [piece] = pieces.pieces_of(str(tmp_path / "a.ts"))
    kept = kept_findings(model := posecue.Model.bundled(), piece, read_piece(model, piece))
    assert [replace(end, id="", position=n + 1) for n, end in enumerate(kept)] == alone[: len(kept)]
    assert 3 * len(kept) == len(alone)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_scan_resumes(
    waving_video, start_posecue, tmp_path, data_home, interruption
):
    videos = [shutil.copy(waving_video, tmp_path / f"{number:02}.mp4") for number in range(14)]
    scan = start_posecue("scan", "--json", "--workers", 1, tmp_path)
    scan.wait_for(position=5)
    assert scan.stop(interruption) != 0
    videos[1].touch()
    again = run_posecue("scan", "--json", tmp_path)
    before, after = scan.messages(), json_lines(again.stdout)
    assert again.returncode == 0 and "resuming" in again.stderr
    assert [(e["position"], e["source"]) for e in after] == list(enumerate(map(str, videos), 1))
    assert [a == b for a, b in zip(before[:4], after, strict=False)] == [True, False, True, True]
    [_entry_from_before_the_touch] = (data_home.parent / "cache/posecue/scans").iterdir()


def test_a_scan_resumes_only_with_the_same_model_and_from_whole_entries(
    waving_video, tmp_path, data_home
):
    def first_ids(**options):
        return [event.id for event in islice(posecue.scan(tmp_path, resume=True, **options), 2)]

    for name in "abc":
        shutil.copy(waving_video, tmp_path / f"{name}.mp4")
    first = first_ids()[0]
    assert first_ids()[0] == first != first_ids(size=200)[0]
    for entry in (data_home.parent / "cache/posecue/scans").iterdir():
        entry.write_bytes(entry.read_bytes()[:-1])
    assert first_ids()[0] != first
