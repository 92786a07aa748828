"""Options that several commands share."""

from typing import Annotated

import typer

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
PublishOption = Annotated[
    str, typer.Option("--publish", metavar="ENDPOINT", help="Where to publish events over ZeroMQ.")
]
