"""`posecue train`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.options import JsonOption


def train(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="One folder of clips an action, with optional none/; or an annotated data set.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    poses: Annotated[int, typer.Option(min=1, max=12, help="Poses for each action.")] = 3,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds all randomness.")] = 0,
    cache: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep frames and progress here, not in your cache."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Learn actions from videos.

    The model holds those actions and no others. An interrupted run resumes when started again.

    \b
    Examples:
      posecue train clips/ -o mine.npz
      posecue train annotations.xml -o mine.npz --poses 4
    """
    from posecue.cli.train_run import run_training

    run_training(data, output, poses, seed, cache, as_json)
