"""The work of `posecue inspect`."""

from pathlib import Path

from posecue.arrays import Bytes
from posecue.cli.destination import Destination
from posecue.cli.loading import load_model
from posecue.cli.output import print_json, report
from posecue.cli.tables import print_table
from posecue.errors import UsageError
from posecue.inspection.summary import ActionSummary, mapped_parts, summarise
from posecue.video import VideoFile


def run_inspection(
    model_path: str | None, output: Path | None, names: list[str], over: str | None, as_json: bool
) -> None:
    if over is not None and output is None:
        raise UsageError("--over needs a picture to draw: add -o OUT.png")
    picture = Destination(output, ".png", [model_path, over]) if output else None
    model = load_model(model_path)
    model.check_names(names)
    actions = [action for action in model.actions if not names or action.name in names]
    view = None if over is None else _first_frame(over)

    summary = summarise(model.geometry, actions)
    if as_json:
        print_json(summary)
    else:
        header = ["action", "order", "poses", "motions", "starts at", "parts"]
        print_table(model_path or "The bundled model", header, [_row(a) for a in summary.actions])
    if picture is not None:
        from posecue.inspection.picture import draw_model

        if over is not None and not any(map(mapped_parts, actions)):
            report("there is no scene map to draw over the video")
        picture.write(draw_model(model.geometry, actions, view))
        report(f"wrote {picture.name}")
    elif not as_json:
        report("add -o OUT.png to draw it")


def _first_frame(path: str) -> Bytes:
    with VideoFile(path) as video:
        return next(iter(video)).luma().copy()


def _row(action: ActionSummary) -> list[str]:
    parts = ", ".join(
        name + " (object)" * (name in action.objects) + " (scene map)" * (name in action.scene_maps)
        for name in action.parts
    )
    order = "repeats" if action.repeats else "once"
    figures = [str(action.poses), str(action.motions), f"{action.start_score:.2f}"]
    return [action.name, order, *figures, parts or "root only"]
