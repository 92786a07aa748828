"""`posecue clips`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from posecue.cli.loading import use_one_blas_thread
from posecue.cli.options import CacheOption, JsonOption, OutputOption, SchedulerOption, SeedOption

clips = typer.Typer(rich_markup_mode=None)

_Data = Annotated[
    Path,
    typer.Argument(metavar="DATA", help="One folder of clips a class; or an annotated data set."),
]
_Model = Annotated[
    str, typer.Option("--model", metavar="FILE", help="A model from `posecue clips train`.")
]


@clips.callback()
def _clips() -> None:
    """Give whole clips one label each.

    \b
    Examples:
      posecue clips train sports/ -o sports.npz
      posecue clips classify new.mp4 --model sports.npz
    """
    use_one_blas_thread()


@clips.command()
def train(
    data: _Data,
    output: OutputOption,
    framework: Annotated[
        Literal["fisher", "words"],
        typer.Option(help="Fisher vectors with linear SVMs, or words with chi-squared SVMs."),
    ] = "fisher",
    seed: SeedOption = 0,
    cache: CacheOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn to tell classes of clips apart.

    It needs two classes, of which none/ may be one.

    \b
    Examples:
      posecue clips train sports/ -o sports.npz
      posecue clips train sports/ -o sports.npz --framework words --cache descriptors/
    """
    from posecue.cli.train_run import train_classifier

    train_classifier(data, output, framework, seed, cache, scheduler, as_json)


@clips.command()
def classify(
    paths: Annotated[list[str], typer.Argument(metavar="VIDEO", help="Video files or folders.")],
    model: _Model,
    window: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Label each piece of this length.")
    ] = None,
    render: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT.mp4",
            help="Write the one video with foreground trajectories in red, background in blue.",
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Label videos.

    \b
    Examples:
      posecue clips classify new.mp4 --model sports.npz --render tracks.mp4
      posecue clips classify match.mp4 --model sports.npz --window 2 --json
    """
    from posecue.cli.clips_classify_run import ClassifyRun

    if not ClassifyRun(paths, model, window, render, as_json).run():
        raise typer.Exit(1)


@clips.command("eval")
def evaluate(
    data: _Data,
    model: _Model,
    page: Annotated[
        Path | None,
        typer.Option("--report", metavar="OUT.html", help="Also write a page with the plot."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a clip model on videos that it was not trained on.

    \b
    Examples:
      posecue clips eval held_out/ --model sports.npz --report report.html
    """
    from posecue.cli.clips_eval_run import run_evaluation

    if not run_evaluation(data, model, page, as_json):
        raise typer.Exit(1)
