"""The work of `posecue eval`."""

from pathlib import Path

from posecue.cli.destination import Destination
from posecue.cli.loading import load_model
from posecue.cli.output import print_json, print_line, report
from posecue.cli.progress import ProgressBar
from posecue.cli.stopping import StopRequest
from posecue.cli.tables import print_table
from posecue.datasets import LabelledVideo, read_dataset
from posecue.errors import VideoError
from posecue.evaluation import evaluate
from posecue.evaluation.tables import action_table, confusion_table, notes, overall_table
from posecue.names import one_line, printable_path


class _VideoBar(ProgressBar):
    """Moves on by whole videos, as several are read at once."""

    def count(self, video: LabelledVideo) -> None:
        name = one_line(printable_path(video.path.name))
        self._progress.update(self._task, description=name, advance=1)


def run_evaluation(
    data: Path, model_path: str | None, size: int | None, page_path: Path | None, as_json: bool
) -> bool:
    """Whether every video could be read."""
    page = Destination(page_path, ".html", [data, model_path]) if page_path else None
    model = load_model(model_path, size)
    unreadable: list[VideoError] = []
    dataset = read_dataset(data, unreadable.append)
    with _VideoBar(len(dataset.videos)) as bar:
        result = evaluate(model, dataset, bar.count, should_stop=StopRequest())
    result.failures.extend(map(str, unreadable))
    for failure in result.failures:
        report(failure)
    if as_json:
        print_json(result)
    elif result.clips:
        for table in (
            overall_table(result),
            action_table(result),
            confusion_table(result.confusion),
        ):
            print_table(table.title, table.header, table.rows)
        for line in notes(result):
            print_line(line)
    if page is not None:
        from posecue.evaluation.page import html_page

        model_name = printable_path(model_path) if model_path else "The bundled model"
        page.write(html_page(result, f"{model_name} on {printable_path(data)}").encode())
        report(f"wrote {page.name}")
    return not result.failures
