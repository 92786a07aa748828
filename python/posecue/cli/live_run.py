"""The work that `posecue watch` and `posecue demo` share."""

from collections.abc import Callable
from contextlib import closing

import typer

from posecue.cli.output import print_live, report
from posecue.errors import VideoError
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
                print_live(outcome, as_json)
    if failed:
        raise typer.Exit(1)
