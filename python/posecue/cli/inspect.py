"""`posecue inspect`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.options import JsonOption


def inspect(
    model: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="A model file; else the bundled model.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="OUT.png", help="Draw the model in this file."),
    ] = None,
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="NAME", help="Only this action. May be repeated."),
    ] = None,
    over: Annotated[
        str | None,
        typer.Option(metavar="VIDEO", help="Draw the scene maps over this video's first frame."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Describe a model, and draw it.

    The picture shows each action's poses, parts, motions, transitions and scene maps.

    \b
    Examples:
      posecue inspect -o model.png
      posecue inspect mine.npz --action drink --over kitchen.mp4 -o drink.png
    """
    from posecue.cli.inspect_run import run_inspection

    run_inspection(model, output, actions or [], over, as_json)
