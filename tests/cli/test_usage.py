import pytest

import posecue
from support.network import silent_server
from support.processes import run_posecue
from support.rtsp import PASSWORD, shows_password

URL = f"rtsp://camera:{PASSWORD}@127.0.0.1:1/cam"


def assert_one_line(result, status, text):
    assert (result.returncode, result.stdout) == (status, "")
    [line] = result.stderr.splitlines()
    assert text in line
    assert not shows_password(line)


def test_version_names_the_simd_target():
    from posecue import _core

    shown = run_posecue("--version").stdout
    assert posecue.__version__ in shown and _core.simd_target() in shown


@pytest.mark.parametrize("arguments", [["--version"], ["scan", "clip.mp4"]])
def test_a_wrong_simd_target_is_one_line(arguments):
    assert_one_line(run_posecue(*arguments, POSECUE_SIMD="abacus"), 2, "POSECUE_SIMD")


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["scan"], 2, "PATH"),
        ([URL], 2, "No such command"),
        (["demo", URL], 2, "unexpected extra argument"),
        (["listen", URL], 2, "an endpoint must look like"),
        (["watch", URL.replace("rtsp", "rtps")], 2, "rtps:// is not supported"),
        (["watch", URL.replace("://", ":/")], 2, "a URL must look like"),
        (["watch"], 2, "give a SOURCE"),
        (["watch", "--config", URL], 2, "No such file"),
        (["watch", "a.mp4", "--model", URL], 1, "no such model file"),
        (["watch", "a.mp4", "--http", URL], 2, "an HTTP address must look like"),
        (["watch", "a.mp4", "--publish", "tcp://*:5577"], 2, "--keys"),
        (["listen", "--since", "tuesday"], 2, "a time must be written"),
        (["events"], 1, "there is no log at"),
        (["scan", URL], 1, "no such file"),
        (["scan", "[/red]\n.mp4"], 1, r"[/red]\n.mp4: no such file"),
        (["scan", "clip.mp4", "--model", "missing.npz"], 1, "missing.npz: no such model file"),
        (["scan", "clip.mp4", "--model", __file__], 1, "test_usage.py"),
    ],
)
def test_a_mistake_is_one_line(arguments, status, text):
    assert_one_line(run_posecue(*arguments), status, text)


def test_watching_a_missing_file_is_one_line(endpoint):
    result = run_posecue("watch", "a.mp4", "--publish", endpoint)
    assert result.returncode == 1
    assert result.stderr.splitlines()[1:] == ["posecue: a.mp4: no such file"]


def test_a_busy_port_is_one_line():
    with silent_server() as port:
        result = run_posecue("watch", "a.mp4", "--publish", f"tcp://127.0.0.1:{port}")
    assert_one_line(result, 1, f"{port}: Address already in use")
