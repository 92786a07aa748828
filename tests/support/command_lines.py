"""Takes a shell's lines apart, and puts posecue's through its real parser without running them."""

import re
import shlex
from collections.abc import Iterator
from itertools import groupby, takewhile

from typer.main import get_command

from posecue.cli import app

ROOT = get_command(app)


def commands(command=ROOT, names=()) -> Iterator[tuple[tuple[str, ...], object]]:
    """Every command and group, with the words that name it."""
    yield names, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, (*names, name))


COMMANDS = dict(commands())


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words of each command, without comments and redirections."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        for is_operator, own in groupby(words, {"&&", "||", "|", "&", ";"}.__contains__):
            if not is_operator:
                yield list(takewhile(lambda word: word[:1] not in ("<", ">"), own))


def posecue_arguments(words: list[str]) -> list[str] | None:
    """None if the command is another program's."""
    for index, word in enumerate(words):
        if not re.fullmatch(r"sudo|\w+=.*", word):
            return words[index + 1 :] if word.rpartition("/")[2] == "posecue" else None
    return None


def command_names(arguments: list[str]) -> tuple[str, ...]:
    return max((names for names in COMMANDS if names == tuple(arguments[: len(names)])), key=len)


def options_of(names: tuple[str, ...]) -> set[str]:
    return {flag for param in COMMANDS[names].params for flag in param.opts if flag[0] == "-"}


def parse(arguments: list[str]) -> dict:
    """The command's parameters. Raises what the command line would report as wrong usage."""
    names = command_names(arguments)
    context = COMMANDS[names].make_context("posecue", arguments[len(names) :])
    if hasattr(COMMANDS[names], "commands"):
        assert all(word[0] == "-" for word in arguments[len(names) :]), "no such command"
    return context.params
