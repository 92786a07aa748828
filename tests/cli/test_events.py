import os
import subprocess
from pathlib import Path

import pytest

from posecue.log import EventLog
from support.messages import make_event
from support.processes import json_lines, posecue_command, run_posecue

COUNT = 2500  # Some batches of the search, and more than a pipe holds.
BUFFERED = {"PYTHONUNBUFFERED": ""}


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    with EventLog(path := tmp_path_factory.mktemp("log") / "events.sqlite") as log:
        log.record([make_event(source="pörch\n\x1b\x9b", time=n + 2.0) for n in range(COUNT)])
    return path


def test_each_event_is_one_line_whatever_its_names_hold(log):
    lines = run_posecue("events", "--log", log, TZ="UTC", **BUFFERED).stdout.splitlines()
    assert len(lines) == COUNT
    assert lines[0] == r"1970-01-01 00:00:02  pörch\n\x1b\x9b  wave started  score 0.90"
    events = json_lines(run_posecue("events", "--log", log, "--json", **BUFFERED).stdout)
    assert [event["position"] for event in events] == list(range(1, COUNT + 1))


@pytest.mark.parametrize(("form", "said"), [([], "posecue: no event found\n"), (["--json"], "")])
def test_only_people_are_told_that_there_is_none(log, form, said):
    result = run_posecue("events", "--log", log, "--action", "fall", *form)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", said)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"], ["--schema"]])
def test_output_to_a_full_disk_is_one_line(log, form):
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(
            posecue_command("events", "--log", log, "--last", 1, *form),
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | BUFFERED,
        )
    assert result.returncode == 1
    assert result.stderr == "posecue: cannot write: No space left on device\n"
