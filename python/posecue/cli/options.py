"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from posecue.defaults import DEFAULT_ENDPOINT, DEFAULT_HTTP_ADDRESS

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="FILE", help="Use this model instead of the bundled one."),
]
SizeOption = Annotated[
    int | None,
    typer.Option(
        "--size",
        metavar="LINES",
        help="Working size, 64 to 1024; usually 240. More finds smaller people, and takes longer.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Work on this Dask scheduler's workers."),
]
OutputOption = Annotated[
    Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds all randomness.")]
CacheOption = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Keep features and progress here, not in your cache."),
]
PublishOption = Annotated[
    str | None,
    typer.Option(
        "--publish", metavar="ENDPOINT", help=f"Publish here instead of on {DEFAULT_ENDPOINT}."
    ),
]
KeysOption = Annotated[
    Path | None,
    typer.Option("--keys", metavar="FOLDER", help="Encrypt events with keys from `posecue keys`."),
]
UnprotectedOption = Annotated[
    bool, typer.Option("--unprotected", help="Allow publishing beyond this machine without keys.")
]
HttpOption = Annotated[
    str | None,
    typer.Option(
        "--http", metavar="ADDRESS", help=f"Serve HTTP, such as on {DEFAULT_HTTP_ADDRESS}."
    ),
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE.toml", help="Cameras and settings.")
]
LogOption = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", help="The event log, if not the endpoint's own."),
]
SourcesOption = Annotated[
    list[str] | None,
    typer.Option("--source", metavar="NAME", help="Only this source. May be repeated."),
]
ActionsOption = Annotated[
    list[str] | None,
    typer.Option("--action", metavar="NAME", help="Only this action. May be repeated."),
]
