"""`posecue scan`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.loading import load_model, use_one_blas_thread
from posecue.cli.options import JsonOption, ModelOption, SchedulerOption, SizeOption
from posecue.cli.stopping import StopRequest


def scan(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Video files or folders.")],
    render: Annotated[
        Path | None,
        typer.Option(metavar="OUT.mp4", help="Write the one video with its actions drawn in."),
    ] = None,
    model: ModelOption = None,
    size: SizeOption = None,
    no_steady: Annotated[
        bool, typer.Option("--no-steady", help="Do not take the camera's motion out.")
    ] = False,
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Use this many cores instead of all usable ones."),
    ] = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the actions in video files.

    Reads every frame, as fast as possible, and prints one line for each action.
    An interrupted scan of many files resumes when started again.

    \b
    Examples:
      posecue scan clip.mp4 --render marked.mp4
      posecue scan --json recordings/ > actions.jsonl
      posecue scan /nas/recordings --scheduler tcp://127.0.0.1:8786
    """
    should_stop = StopRequest()
    use_one_blas_thread()

    from posecue.cli.scan_run import ScanRun

    loaded = load_model(model, size, not no_steady)
    if not ScanRun(paths, loaded, workers, scheduler, render, as_json, should_stop).run():
        raise typer.Exit(1)
