"""The work that `posecue watch` and `posecue demo` share."""

from collections.abc import Callable
from contextlib import closing

import typer

from posecue.cli.output import print_live, report
from posecue.errors import VideoError
from posecue.events import Event
from posecue.monitoring.watching import Watch


def run_live(watch: Watch, as_json: bool, should_stop: Callable[[], bool]) -> None:
    """Publishes and prints the cameras' events. Exits with status 1 if a file failed."""
    failed = False
    with closing(watch.outcomes(should_stop)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, VideoError):
                failed = True
                report(str(outcome))
            else:
                _print_unless_full(outcome, as_json)
    if failed:
        raise typer.Exit(1)


def _print_unless_full(event: Event, as_json: bool) -> None:
    """Output is often sent to the disk that has filled up, and live events must go on."""
    try:
        print_live(event, as_json)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
