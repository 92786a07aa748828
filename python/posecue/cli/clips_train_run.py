"""The work of `posecue clips train`."""

from pathlib import Path

from posecue.cli.loading import simd_target
from posecue.cli.output import print_json, print_line
from posecue.cli.progress import StageBar
from posecue.cli.train_run import check_output
from posecue.clips import ClipModel, Options, train
from posecue.clips.settings import Framework
from posecue.datasets import read_dataset
from posecue.errors import PosecueError
from posecue.names import printable_path


def run_training(
    data: Path, output: Path, framework: Framework, seed: int, cache: Path | None, as_json: bool
) -> None:
    simd_target()
    check_output(output, ClipModel.load, "clip model")
    dataset = read_dataset(data)
    try:
        with StageBar() as bar:
            model = train(dataset, Options(framework=framework, seed=seed), cache, bar)
    except KeyboardInterrupt:
        raise PosecueError("stopped; the same command keeps the videos read so far") from None
    model.save(output)
    if as_json:
        print_json({"model": printable_path(output), "labels": model.labels})
    else:
        print_line(f"{printable_path(output)}: {', '.join(model.labels)}")
