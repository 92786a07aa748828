"""`posecue listen`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli import moments
from posecue.cli.options import ActionsOption, JsonOption, SourcesOption
from posecue.cli.output import print_live, report
from posecue.cli.stopping import StopRequest
from posecue.defaults import DEFAULT_ENDPOINT

_POLL_SECONDS = 0.1


def listen(
    endpoint: Annotated[
        str, typer.Argument(metavar="ENDPOINT", help="Where `posecue watch` publishes.")
    ] = DEFAULT_ENDPOINT,
    sources: SourcesOption = None,
    actions: ActionsOption = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help=f"Begin in the past, {moments.HELP}.")
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="POSITION", min=0, help="Begin after this event.")
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A subscriber's key from `posecue keys`.")
    ] = None,
    statuses: Annotated[
        bool, typer.Option("--status", help="Also print each camera's status, once a second.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print the events of a running `posecue watch`.

    It may start before or after this command, and may restart. Missed events are fetched
    from its log.

    \b
    Examples:
      posecue listen
      posecue listen --source door --action wave --json
      posecue listen --since 2h
    """
    should_stop = StopRequest()

    from posecue.messaging import subscribe

    with subscribe(
        endpoint,
        sources=sources,
        actions=actions,
        statuses=statuses,
        since=moments.unix_time(since),
        after=after,
        key=key,
    ) as subscription:
        report(f"listening to {endpoint}; Ctrl-C stops")
        while not should_stop():
            if (message := subscription.receive(_POLL_SECONDS)) is not None:
                print_live(message, as_json)
