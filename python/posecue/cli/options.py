"""Options that several commands share."""

from typing import Annotated

import typer

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines and nothing else.")]
ModelOption = Annotated[
    str | None,
    typer.Option("--model", metavar="FILE", help="Use this model instead of the bundled one."),
]
PublishOption = Annotated[
    str, typer.Option("--publish", metavar="ENDPOINT", help="Where to publish events over ZeroMQ.")
]
