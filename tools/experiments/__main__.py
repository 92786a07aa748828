"""Trains and measures models, and prints a Markdown table row by row."""

import argparse
import sys
from pathlib import Path

from posecue.errors import PosecueError

from . import (
    ablation,
    clips_context,
    clips_jhmdb,
    context,
    copies,
    few,
    jhmdb,
    kth,
    memory,
    promptness,
    weizmann,
)
from .workbench import Workbench

_EXPERIMENTS = {
    "weizmann": weizmann,
    "few": few,
    "jhmdb": jhmdb,
    "ablation": ablation,
    "context": context,
    "kth": kth,
    "clips": clips_jhmdb,
    "clips-context": clips_context,
    "memory": memory,
    "copies": copies,
    "promptness": promptness,
}


def main() -> None:
    parser = argparse.ArgumentParser("tools/experiment", description=__doc__)
    commands = parser.add_subparsers(dest="name", required=True)
    for name, experiment in _EXPERIMENTS.items():
        command = commands.add_parser(name, help=experiment.__doc__, description=experiment.__doc__)
        command.add_argument(
            "--work", type=Path, required=True, help="a folder for models and cached features"
        )
        command.add_argument("--seed", type=int, default=0, help="of the training")
        experiment.add_arguments(command)
    arguments = parser.parse_args()
    bench = Workbench(arguments.work.absolute(), arguments.name, arguments.seed)
    try:
        _EXPERIMENTS[arguments.name].run(arguments, bench)
    except (PosecueError, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
