"""The arguments that experiments share."""

from argparse import ArgumentParser
from collections.abc import Collection
from pathlib import Path

from posecue.errors import UsageError


def add_data(parser: ArgumentParser, holding: str) -> None:
    parser.add_argument("data", type=Path, help=f"the folder with {holding}")


def add_only(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--only", metavar="A,B", help=f"run just these {what}")


def chosen(only: str | None, known: Collection[str]) -> list[str]:
    """The names that `--only` lists, in its order; all of them if it is not given."""
    if only is None:
        return list(known)
    names = list(dict.fromkeys(name.strip() for name in only.split(",")))
    for name in names:
        if name not in known:
            raise UsageError(f"--only: there is no {name!r}; there are {', '.join(known)}")
    return names
