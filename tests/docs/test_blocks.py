"""Tries every code block of the README and docs/, as a reader would.

`<!-- not run: REASON -->` above a block keeps it from being run. It is still parsed.
"""

import ast
import json
import os
import re
import shlex
from contextlib import contextmanager

import msgspec
import pytest

from posecue.clips import Verdict
from posecue.datasets import read_dataset
from posecue.events import Event, Status
from posecue.log import EventLog, default_log_path
from posecue.messaging import Publisher
from posecue.monitoring.config_file import read_config
from posecue.monitoring.plans import plans_of
from posecue.services import check_services
from support.command_lines import command_names, parse, posecue_arguments, simple_commands
from support.messages import make_event, make_status
from support.network import PATIENCE_SECONDS, wait_until
from support.pages import BLOCKS, TOP
from support.stand_ins import NoStandIn

TRAINING_SECONDS = 4 * PATIENCE_SECONDS


def blocks(language):
    own = [block for block in BLOCKS if block.language == language]
    return pytest.mark.parametrize("block", own, ids=str)


def command_lines():
    """A line that several pages give is tried once."""
    lines = {}
    for block in (block for block in BLOCKS if block.language == "sh"):
        for words in simple_commands(block.text):
            name = f"{block} {shlex.join(words)}"
            lines.setdefault((*words, block.why_not_run), pytest.param(words, block, id=name))
    return lines.values()


def skip_if_marked(block):
    if block.why_not_run:
        pytest.skip(f"{block} is parsed but not run: {block.why_not_run}")


@contextmanager
def publishing(stand_ins, keys=None):
    """Stands in for a `watch` that is running. Gives what makes it see a wave."""
    with (
        EventLog(default_log_path(stand_ins.endpoint)) as log,
        Publisher(stand_ins.endpoint, log, keys=keys) as publisher,
    ):
        yield lambda: publisher.publish(make_status(), make_event())


def test_no_block_escapes_these_tests():
    for block in BLOCKS:
        if block.language not in ("sh", "python", "toml", "json"):
            assert block.language in ("", "text"), f"{block}: nothing here tries that language"
            is_code = re.search(r"^\W*(posecue|import|from) ", block.text, re.MULTILINE)
            assert not is_code, f"{block}: name its language"


@pytest.mark.parametrize(("words", "block"), command_lines())
def test_a_command_line_works(words, block, request):
    if (arguments := posecue_arguments(words)) is not None:
        parameters = parse(arguments)
    skip_if_marked(block)
    if words[0].startswith("tools/"):
        assert os.access(TOP / words[0], os.X_OK)
        pytest.skip(f"{words[0]} is there, but not run: it builds an environment of its own")
    if words[0] != "posecue":
        raise NoStandIn(words[0])

    stand_ins, names = request.getfixturevalue("stand_ins"), command_names(arguments)
    if names == ("listen",):
        with publishing(stand_ins, parameters["key"] and stand_ins.folder / "keys") as wave:
            stop_once_it_prints(stand_ins.start_posecue(arguments), wave)
    elif names == ("events",):
        with publishing(stand_ins) as wave:
            wave()
            assert stand_ins.start_posecue(arguments).wait() == 0
    elif names == ("demo",) or (names == ("watch",) and not parameters["check"]):
        stop_once_it_prints(stand_ins.start_posecue(arguments))
    else:
        program = stand_ins.start_posecue(arguments)
        assert program.wait(TRAINING_SECONDS) == 0 and program.stdout


def stop_once_it_prints(program, meanwhile=lambda: True):
    wait_until(lambda: meanwhile() and program.stdout, "an event")
    assert program.stop() == 0


@blocks("python")
def test_a_python_block_runs(block, request):
    ast.parse(block.text)
    skip_if_marked(block)
    stand_ins = request.getfixturevalue("stand_ins")
    program = stand_ins.start_python(block.text)
    if ".subscribe(" in block.text:
        with publishing(stand_ins) as wave:
            wait_until(lambda: wave() and program.stdout, "an event")
    else:
        assert program.wait(TRAINING_SECONDS) == 0
        assert program.stdout or "print(" not in block.text


@blocks("toml")
def test_a_toml_block_is_a_config_that_watch_takes(block, folder):
    (path := folder / "block.toml").write_text(block.text)
    check_services(config := read_config(path))
    assert len(plans_of(config, path)) == len(config.cameras)


@blocks("json")
def test_a_json_block_is_a_message_a_verdict_or_a_data_set(block, folder):
    shown = json.loads(block.text)
    if "source" in shown:
        kind = {None: Verdict, "status": Status}.get(shown.get("type"), Event)
        again = json.loads(msgspec.json.encode(msgspec.json.decode(block.text, type=kind)))
        assert shown.items() <= again.items()
    else:
        (data := folder / "data").joinpath("posecue.json").write_text(block.text)
        for path in (data / video["path"] for video in shown.get("videos", ())):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((folder / "clip.mp4").read_bytes())
        assert read_dataset(data).videos


@pytest.mark.parametrize(
    "address",
    ["http://192.0.2.1/a.mjpg", "tcp://server:8786", "server:8786", "192.0.2.1", "[::1]:80"],
)
def test_an_example_that_names_another_machine_is_not_started(address, stand_ins):
    with pytest.raises(NoStandIn):
        stand_ins.start_python(f"print('{address}')")
