"""The work that `posecue watch` and `posecue demo` share."""

from collections.abc import Callable
from contextlib import closing

import typer

from posecue.cli.output import print_live, report
from posecue.errors import VideoError
from posecue.messaging import Publisher
from posecue.model import Model
from posecue.video.sources import Source
from posecue.watching import watch


def run_live(
    sources: list[Source],
    model: Model,
    publisher: Publisher,
    as_json: bool,
    should_stop: Callable[[], bool],
) -> None:
    """Publishes and prints the sources' events. Exits with status 1 if a file failed."""
    failed = False
    with closing(watch(sources, model, publisher, should_stop)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, VideoError):
                failed = True
                report(str(outcome))
            else:
                print_live(outcome, as_json)
    if failed:
        raise typer.Exit(1)
