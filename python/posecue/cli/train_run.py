"""The work of `posecue train` and `posecue clips train`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from posecue.cli.loading import simd_target
from posecue.cli.output import print_json, print_line
from posecue.cli.progress import StageBar
from posecue.datasets import read_dataset
from posecue.errors import ModelError, PosecueError, UsageError
from posecue.model import Model
from posecue.names import printable_path
from posecue.teaching.workbook import Workbook


def train_detector(
    data: Path,
    output: Path,
    poses: int,
    seed: int,
    cache: Path | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    _check_output(output, Model.load, "model")
    if output.exists() and Workbook(output).clips_folder == data.resolve():
        raise UsageError(
            f"this would drop all but the taught actions from {printable_path(output)}; "
            "use `posecue teach NAME --again`, or write to another file"
        )
    dataset = read_dataset(data)

    from posecue.training import Options, train

    with _training("goes on from here") as bar:
        model = train(dataset, Options(poses=poses, seed=seed), cache, bar, scheduler=scheduler)
    model.save(output)
    _print_model(output, "actions", model.action_names, as_json)


def train_classifier(
    data: Path,
    output: Path,
    framework: Literal["fisher", "words"],
    seed: int,
    cache: Path | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    from posecue import clips

    _check_output(output, clips.ClipModel.load, "clip model")
    dataset, options = read_dataset(data), clips.Options(framework=framework, seed=seed)
    with _training("keeps the videos read so far") as bar:
        model = clips.train(dataset, options, cache, bar, scheduler=scheduler)
    model.save(output)
    _print_model(output, "labels", model.labels, as_json)


@contextmanager
def _training(what_is_kept: str) -> Iterator[StageBar]:
    simd_target()
    try:
        with StageBar() as bar:
            yield bar
    except KeyboardInterrupt:
        raise PosecueError(f"stopped; the same command {what_is_kept}") from None


def _print_model(path: Path, kind: str, names: Sequence[str], as_json: bool) -> None:
    if as_json:
        print_json({"model": printable_path(path), kind: names})
    else:
        print_line(f"{printable_path(path)}: {', '.join(names)}")


def _check_output(path: Path, load: Callable[[Path], object], kind: str) -> None:
    """Before the long work, and so that a slip of the hand replaces no video or annotation."""
    name = printable_path(path)
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f"{name}: its folder is missing or cannot be written to")
    if path.exists() and not (path.is_file() and path.stat().st_size == 0):
        try:
            load(path)
        except ModelError:
            raise UsageError(f"{name} exists and is not a {kind}; choose another name") from None
