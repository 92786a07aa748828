"""`posecue teach`"""

import os
from pathlib import Path
from typing import Annotated, Any

import typer

from posecue.cli.loading import simd_target
from posecue.cli.options import JsonOption
from posecue.cli.stopping import StopRequest
from posecue.errors import UsageError
from posecue.teaching.timing import COUNTDOWN, OTHER_THINGS, REPETITIONS, Seconds


def _length(part: Seconds, purpose: str) -> Any:
    return typer.Option(metavar="N", min=part.least, max=part.most, help=f"Seconds {purpose}.")


def teach(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The action.")] = None,
    source: Annotated[
        str, typer.Option("--source", metavar="SOURCE", help="A webcam's index, a URL or a file.")
    ] = "0",
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The model to add it to. A new file begins as the bundled model."
        ),
    ] = None,
    countdown: Annotated[
        float | None, _length(COUNTDOWN, f"to get ready: {COUNTDOWN.usual}, or 0 for a file")
    ] = None,
    seconds: Annotated[float, _length(REPETITIONS, "of repetitions")] = REPETITIONS.usual,
    other_seconds: Annotated[
        float, _length(OTHER_THINGS, "of doing other things")
    ] = OTHER_THINGS.usual,
    force: Annotated[
        bool, typer.Option("--force", help="Add it even if it is like a known action.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Record nothing, and learn from the kept clips.")
    ] = False,
    no_watch: Annotated[
        bool, typer.Option("--no-watch", help="Exit afterwards instead of detecting.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the model's actions.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Remove NAME from the model.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Teach a new action by doing it a few times.

    Counts down, records, trains, and then detects until Ctrl-C.

    \b
    Examples:
      posecue teach salute --model mine.npz
      posecue teach salute --model mine.npz --again
      posecue teach --list --model mine.npz
      posecue teach --remove salute --model mine.npz
    """
    should_stop = StopRequest()
    simd_target()
    if listing + remove + again > 1:
        raise UsageError("give only one of --list, --remove and --again")

    from posecue.cli import teach_run
    from posecue.teaching.requests import Request
    from posecue.teaching.workbook import Workbook

    workbook = Workbook(model)
    if listing:
        return teach_run.list_actions(workbook, as_json)
    if name is None:
        raise UsageError("give the action's NAME")
    if remove:
        return teach_run.remove_action(workbook, name)
    name = workbook.check_new_name(name)
    if again:
        return teach_run.teach_again(workbook, name, as_json, should_stop)
    if countdown is None:
        # A URL may be too long for Path.
        countdown = 0 if os.path.isfile(source) else COUNTDOWN.usual  # noqa: PTH113
    request = Request(
        name=name, countdown=countdown, seconds=seconds, other_seconds=other_seconds, force=force
    )
    teach_run.teach_live(workbook, request, source, not no_watch, as_json, should_stop)
