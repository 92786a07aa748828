"""`posecue scan`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.options import JsonOption, ModelOption
from posecue.cli.stopping import StopRequest


def scan(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Video files or folders.")],
    render: Annotated[
        Path | None,
        typer.Option(metavar="OUT.mp4", help="Write the one video with its actions drawn in."),
    ] = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the actions in video files.

    Reads every frame, as fast as possible, and prints one line for each action.

    \b
    Examples:
      posecue scan clip.mp4 --render marked.mp4
      posecue scan --json recordings/ > actions.jsonl
    """
    should_stop = StopRequest()

    from posecue.cli.scan_run import ScanRun

    if not ScanRun(paths, model, render, as_json, should_stop).run():
        raise typer.Exit(1)
