import os
import pty
import shutil
import signal
import subprocess
from contextlib import suppress

import numpy as np
import pytest

from posecue.video import read_file
from support.network import PATIENCE_SECONDS
from support.processes import json_lines, posecue_command, run_posecue
from support.videos import cut_short, ffmpeg, overlap, write_pattern


def test_failed_inputs_are_reported_and_the_rest_is_scanned(needs_ffmpeg, waving_video, tmp_path):
    (tmp_path / "day").mkdir()
    cut_short(waving_video, tmp_path / "day/cut.mp4", share=0.85)
    shutil.copy(waving_video, tmp_path / "12:30 [red].mp4")
    result = run_posecue("scan", "--json", "gone.mp4", "./day", "12:30 [red].mp4", cwd=tmp_path)

    assert result.returncode == 1
    assert [(e["position"], e["type"], e["source"]) for e in json_lines(result.stdout)] == [
        (1, "end", "./day/cut.mp4"),
        (2, "end", "12:30 [red].mp4"),
    ]
    missing, cut = result.stderr.splitlines()
    assert "gone.mp4: no such file" in missing
    assert "cut.mp4: the file is cut short" in cut


def test_a_terminal_gets_a_progress_bar_and_the_pipe_gets_the_actions(waving_video, tmp_path):
    video = shutil.copy(waving_video, tmp_path / "[red]a.mp4")
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(
        posecue_command("scan", video), stdout=subprocess.PIPE, stderr=terminal, env=environment
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        [line] = process.stdout.read().decode().splitlines()
    assert b"[red]a.mp4" in shown and b"%" in shown
    assert line.startswith(str(video)) and "wave_both" in line


def test_render_draws_the_box_on_the_actor(waving_video, waving_scene, tmp_path):
    out = tmp_path / "out.mp4"
    for _ in ("first", "over its own output"):
        result = run_posecue("scan", waving_video, "--render", out, "--json")
        assert result.returncode == 0
    [event] = json_lines(result.stdout)
    frames = list(read_file(out))
    assert len(frames) == len(list(read_file(waving_video)))

    during = [frame for frame in frames if event["start"] < frame.time < event["time"]]
    assert len(during) > waving_scene.fps
    for frame in during:
        # The scene is grey, so whatever has colour was drawn.
        drawn = np.ptp(frame.bgr(), axis=2) > 60
        rows, columns = np.nonzero(drawn)
        extent = np.array([columns.min(), rows.min(), columns.max(), rows.max()])
        box = extent / np.tile(drawn.shape[::-1], 2)
        assert overlap(box, waving_scene.truth[0].box(frame.time)) > 0.25


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("a.mp4 --render ./a.mp4", "is the input"),
        ("a.mp4 --render link.mp4", "is the input"),
        ("--render b.mp4 a.mp4", "posecue did not render it"),
        ("a.mp4 b.mp4 --render out.mp4", "exactly one video"),
        ("a.mp4 --render nowhere/out.mp4", "no such folder"),
        ("a.mp4 --render out.txt", "must end in"),
    ],
)
def test_render_destroys_no_footage(tmp_path, arguments, text):
    shutil.copy(write_pattern(tmp_path / "a.mp4", frames=3), tmp_path / "b.mp4")
    (tmp_path / "link.mp4").symlink_to("a.mp4")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = run_posecue("scan", *arguments.split(), cwd=tmp_path)
    assert result.returncode == 2
    assert text in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_ctrl_c_stops_a_long_scan(needs_ffmpeg, waving_video, tmp_path, start_posecue):
    ffmpeg("-stream_loop", 200, "-i", waving_video, "-c", "copy", tmp_path / "long.mp4")
    scan = start_posecue("scan", "--json", waving_video, tmp_path / "long.mp4")
    scan.wait_for(type="end")
    assert scan.stop(signal.SIGINT) == 1
    assert scan.stderr == "posecue: stopped before the end\n"


def test_ctrl_c_at_a_terminal_reaches_workers_quietly(needs_ffmpeg, waving_video, tmp_path):
    ffmpeg("-stream_loop", 200, "-i", waving_video, "-c", "copy", tmp_path / "long.mp4")
    command = posecue_command("scan", "--workers", 2, waving_video, tmp_path / "long.mp4")
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, process_group=0) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        # This also waits for the workers, which hold the pipes open.
        _, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert (process.returncode, errors) == (1, b"posecue: stopped before the end\n")


def test_a_video_is_read_from_a_pipe(needs_ffmpeg, waving_video, tmp_path):
    ffmpeg("-i", waving_video, "-c", "copy", tmp_path / "a.mkv")
    command = posecue_command("scan", "--workers", 2, "/dev/stdin")
    assert b"wave_both" in subprocess.check_output(command, input=(tmp_path / "a.mkv").read_bytes())


@pytest.mark.parametrize("command", ["scan", "watch"])
def test_a_size_out_of_range_is_wrong_usage(waving_video, command):
    result = run_posecue(command, waving_video, "--size", 2000)
    assert result.returncode == 2
    assert result.stderr == "posecue: the working size must be 64 to 1024 lines, not 2000\n"
