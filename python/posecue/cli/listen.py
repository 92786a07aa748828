"""`posecue listen`"""

from typing import Annotated

import typer

from posecue.cli.options import JsonOption
from posecue.cli.output import print_live, report
from posecue.cli.stopping import StopRequest
from posecue.defaults import DEFAULT_ENDPOINT

_POLL_SECONDS = 0.1


def listen(
    endpoint: Annotated[
        str, typer.Argument(metavar="ENDPOINT", help="Where `posecue watch` publishes.")
    ] = DEFAULT_ENDPOINT,
    sources: Annotated[
        list[str] | None,
        typer.Option("--source", metavar="NAME", help="Only this source. May be repeated."),
    ] = None,
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="NAME", help="Only this action. May be repeated."),
    ] = None,
    statuses: Annotated[
        bool, typer.Option("--status", help="Also print each camera's status, once a second.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Print the events of a running `posecue watch`.

    It may start before or after this command, and may restart.

    \b
    Examples:
      posecue listen
      posecue listen --source door --action wave --json
    """
    should_stop = StopRequest()

    from posecue.messaging import subscribe

    with subscribe(endpoint, sources=sources, actions=actions, statuses=statuses) as subscription:
        report(f"listening to {endpoint}; Ctrl-C stops")
        while not should_stop():
            if (message := subscription.receive(_POLL_SECONDS)) is not None:
                print_live(message, as_json)
