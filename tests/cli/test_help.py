import pytest
from typer import TyperException
from typer.testing import CliRunner

from posecue.cli import app
from support.command_lines import COMMANDS, parse, posecue_arguments, simple_commands


@pytest.mark.parametrize("names", COMMANDS, ids=lambda names: " ".join(["posecue", *names]))
def test_help_has_examples_of_the_command_that_parse(names, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Or `clips` would set it for later tests.
    result = CliRunner().invoke(app, [*names, "--help"])
    assert result.exit_code == 0
    section = result.stdout.partition("  Example")[2].partition("\n")[2].partition("\n\n")[0]
    examples = list(filter(None, map(posecue_arguments, simple_commands(section))))
    assert examples
    for arguments in examples:
        assert tuple(arguments[: len(names)]) == names
        parse(arguments)


@pytest.mark.parametrize(
    "line",
    ["scan", "scan a.mp4 --rendre b.mp4", "clips trian a", "teach a --seconds 1", "keys a b c"],
)
def test_a_wrong_example_would_not_parse(line):
    with pytest.raises((TyperException, AssertionError)):
        parse(line.split())
