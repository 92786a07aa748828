"""`posecue eval`"""

from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.options import JsonOption, ModelOption, SizeOption


def evaluate(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="Labelled videos, in any form that train takes.")
    ],
    page: Annotated[
        Path | None,
        typer.Option("--report", metavar="OUT.html", help="Also write a page with the plots."),
    ] = None,
    model: ModelOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a model on labelled videos.

    Gives accuracy and false events an hour, and with boxes or joints also average precision
    and part accuracy. Use videos that the model was not trained on.

    \b
    Examples:
      posecue eval held_out/ --model mine.npz
      posecue eval held_out/ --report report.html --json > report.json
    """
    from posecue.cli.eval_run import run_evaluation

    if not run_evaluation(data, model, size, page, as_json):
        raise typer.Exit(1)
