"""`posecue events`"""

from typing import Annotated, Literal

import typer

from posecue.cli import moments
from posecue.cli.options import ActionsOption, ConfigOption, JsonOption, LogOption, SourcesOption
from posecue.errors import UsageError


def events(
    endpoint: Annotated[
        str | None,
        typer.Argument(metavar="ENDPOINT", help="Read the log of the `watch` that publishes here."),
    ] = None,
    config_path: ConfigOption = None,
    log: LogOption = None,
    sources: SourcesOption = None,
    actions: ActionsOption = None,
    zones: Annotated[
        list[str] | None,
        typer.Option("--zone", metavar="NAME", help="Only in this zone. May be repeated."),
    ] = None,
    kind: Annotated[
        Literal["start", "end"] | None, typer.Option("--type", help="Only starts, or only ends.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help=f"From this time, {moments.HELP}.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="Up to this time.")] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**9, help="Only the newest N.")
    ] = None,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for spreadsheets.")] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the messages' JSON Schema instead.")
    ] = False,
) -> None:
    """Search the event log, also while `posecue watch` runs.

    \b
    Examples:
      posecue events --action fall --since 7d
      posecue events --config cameras.toml --type end --csv > actions.csv
    """
    from posecue.cli.events_run import existing_log, print_events, print_schema
    from posecue.log import Query

    if schema:
        return print_schema()
    if as_json and as_csv:
        raise UsageError("give --json or --csv, not both")
    query = Query(
        sources=sources or (),
        actions=actions or (),
        zones=zones or (),
        types=[kind] if kind else (),
        since=moments.unix_time(since),
        until=moments.unix_time(until, day_end=True),
    )
    path = existing_log(config_path, endpoint, log)
    print_events(path, query, last, "json" if as_json else "csv" if as_csv else "text")
