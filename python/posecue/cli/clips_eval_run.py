"""The work of `posecue clips eval`."""

from pathlib import Path

from posecue.cli.destination import Destination
from posecue.cli.loading import simd_target
from posecue.cli.output import print_json, print_line, report
from posecue.cli.progress import StageBar
from posecue.cli.tables import print_table
from posecue.clips import ClipModel
from posecue.clips.evaluation import evaluate, summary_table
from posecue.datasets import read_dataset
from posecue.errors import VideoError
from posecue.evaluation.tables import confusion_table, missed_notes
from posecue.names import printable_path


def run_evaluation(data: Path, model_path: str, page_path: Path | None, as_json: bool) -> bool:
    """Whether every video could be read."""
    page = Destination(page_path, ".html", [data, model_path]) if page_path else None
    simd_target()
    model = ClipModel.load(model_path)
    unreadable: list[VideoError] = []
    dataset = read_dataset(data, unreadable.append)
    with StageBar() as bar:
        result = evaluate(model, dataset, bar)
    result.failures.extend(map(str, unreadable))
    for failure in result.failures:
        report(failure)
    tables = [summary_table(result), confusion_table(result.confusion)]
    notes = missed_notes(result.only_in_data)
    if as_json:
        print_json(result)
    elif result.clips:
        for table in tables:
            print_table(table.title, table.header, table.rows)
        for line in notes:
            print_line(line)
    if page is not None:
        from posecue.evaluation.page import page_of

        title = f"{printable_path(model_path)} on {printable_path(data)}"
        html = page_of(title, tables, notes + result.failures, result.confusion, {}, result.clips)
        page.write(html.encode())
        report(f"wrote {page.name}")
    return not result.failures
