"""`posecue train`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.options import CacheOption, JsonOption, OutputOption, SchedulerOption, SeedOption


def train(
    data: Annotated[
        Path,
        typer.Argument(
            metavar="DATA",
            help="One folder of clips an action, with optional none/; or an annotated data set.",
        ),
    ],
    output: OutputOption,
    poses: Annotated[int, typer.Option(min=1, max=12, help="Poses for each action.")] = 3,
    seed: SeedOption = 0,
    cache: CacheOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn actions from videos.

    The model holds those actions and no others. An interrupted run resumes when started again.

    \b
    Examples:
      posecue train clips/ -o mine.npz
      posecue train annotations.xml -o mine.npz --poses 4
      posecue train /nas/clips -o mine.npz --cache /nas/cache --scheduler tcp://127.0.0.1:8786
    """
    from posecue.cli.train_run import train_detector

    train_detector(data, output, poses, seed, cache, scheduler, as_json)
