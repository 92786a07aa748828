"""The work of `posecue train`."""

import os
from collections.abc import Callable
from pathlib import Path

from posecue.cli.loading import simd_target
from posecue.cli.output import one_line, print_json
from posecue.cli.progress import StageBar
from posecue.datasets import read_dataset
from posecue.errors import ModelError, PosecueError, UsageError
from posecue.model import Model
from posecue.names import printable_path
from posecue.teaching.workbook import Workbook


def run_training(
    data: Path, output: Path, poses: int, seed: int, cache: Path | None, as_json: bool
) -> None:
    simd_target()
    check_output(output, Model.load, "model")
    if output.exists() and Workbook(output).clips_folder == data.resolve():
        raise UsageError(
            f"this would drop all but the taught actions from {printable_path(output)}; "
            "use `posecue teach NAME --again`, or write to another file"
        )
    dataset = read_dataset(data)

    from posecue.training import Options, train

    try:
        with StageBar() as bar:
            model = train(dataset, Options(poses=poses, seed=seed), cache, bar)
    except KeyboardInterrupt:
        raise PosecueError("stopped; the same command goes on from here") from None
    model.save(output)
    if as_json:
        print_json({"model": printable_path(output), "actions": model.action_names})
    else:
        print(one_line(f"{printable_path(output)}: {', '.join(model.action_names)}"))


def check_output(path: Path, load: Callable[[Path], object], kind: str) -> None:
    """Before the long work, and so that a slip of the hand replaces no video or annotation."""
    name = printable_path(path)
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f"{name}: its folder is missing or cannot be written to")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        try:
            load(path)
        except ModelError:
            raise UsageError(f"{name} exists and is not a {kind}; choose another name") from None
