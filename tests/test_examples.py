import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from posecue.messaging import Publisher
from support.command_lines import parse
from support.messages import make_event, make_status
from support.network import wait_until
from support.processes import Process, json_lines

EXAMPLES = Path(__file__).parents[1] / "examples"


def example(name, *arguments):
    return Process([sys.executable, str(EXAMPLES / name), *map(str, arguments)])


def publish_until(publisher, message, condition):
    wait_until(lambda: publisher.publish(make_status(), message) and condition(), "the example")


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("alert.py", "fall at door porch"),
        ("camera_health.py", "door online "),
        ("plain_zmq.py", "1 end wave"),
    ],
)
def test_a_subscriber_example_prints_what_it_promises(name, line, endpoint):
    with Publisher(endpoint) as publisher, example(name, endpoint) as program:
        publisher.publish(make_event(type="end"))
        publish_until(publisher, make_event(action="fall", zones=["porch"]), lambda: program.stdout)
    assert program.stdout.splitlines()[0] == line


def test_the_archive_example_keeps_each_action_once_though_it_is_killed(endpoint, tmp_path):
    (path := tmp_path / "actions.jsonl").touch()
    with Publisher(endpoint) as publisher:
        for count in (2, 4):
            publisher.publish(make_event(type="end"), make_event(type="end"))
            with example("archive.py", path, endpoint) as program:
                publish_until(
                    publisher, make_status(), lambda n=count: path.read_text().count("\n") >= n
                )
                program.stop(signal.SIGKILL)
    assert [event["position"] for event in json_lines(path.read_text())] == [1, 2, 3, 4]


def test_the_units_command_parses():
    command = (EXAMPLES / "posecue.service").read_text().partition("ExecStart=")[2].splitlines()[0]
    assert Path(parse(command.split()[1:])["config_path"]).name == "cameras.toml"


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not on PATH")
    text = (EXAMPLES / "posecue.service").read_text()
    (unit := tmp_path / "posecue.service").write_text(
        text.replace("/opt/posecue/bin/posecue", sys.executable)
    )
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0 and "posecue" not in result.stderr
