"""A report as one HTML page that needs no other file."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from html import escape

from matplotlib.figure import Figure

from posecue.evaluation.plots import confusion_plot, precision_plot, snippet_plot
from posecue.evaluation.report import Answer, Confusion, Report
from posecue.evaluation.tables import Table, action_table, notes, overall_table
from posecue.inspection.figures import MARK, png

_HEAD = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="{MARK}">
<meta name="viewport" content="width=device-width">
<style>
body {{ font: 15px/1.4 system-ui, sans-serif; max-width: 1100px; margin: 2em auto; padding: 0 1em }}
h1 {{ font-size: 1.5em; overflow-wrap: anywhere }}
h2 {{ font-size: 1.15em; margin-top: 2em }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ padding: .2em .8em; border-bottom: 1px solid #ddd; text-align: right }}
th:first-child, td:first-child {{ text-align: left; white-space: pre-wrap }}
img {{ max-width: 100% }}
</style>"""


def html_page(report: Report, title: str) -> str:
    plots: dict[str, Callable[[], Figure]] = {}
    if report.cuboid_map is not None:
        plots["Precision against recall"] = lambda: precision_plot(report)
    if any(action.snippets for action in report.actions.values()):
        plots["Snippets without linking"] = lambda: snippet_plot(report)
    tables, lines = [overall_table(report), action_table(report)], notes(report) + report.failures
    return page_of(title, tables, lines, report.confusion, plots, report.clips)


def page_of(
    title: str,
    tables: Sequence[Table],
    lines: Sequence[str],
    confusion: Confusion,
    plots: Mapping[str, Callable[[], Figure]],
    clips: Sequence[Answer],
) -> str:
    blocks = [_HEAD, f"<title>{escape(title)}</title><h1>{escape(title)}</h1>"]
    blocks += map(_table, tables)
    blocks += [f"<p>{escape(line)}</p>" for line in lines]
    if confusion:
        blocks.append(_plot("Confusion, in clips", lambda: confusion_plot(confusion)))
    blocks += [_plot(heading, draw) for heading, draw in plots.items()]
    wrong = [[c.video, c.truth, c.predicted] for c in clips if c.predicted != c.truth]
    if wrong:
        blocks.append(_table(Table("Wrong clips", ["video", "true class", "answer"], wrong)))
    return "\n".join([*blocks, "</html>\n"])


def _plot(heading: str, draw: Callable[[], Figure]) -> str:
    data = b64encode(png(draw)).decode()
    return f'<h2>{heading}</h2><img alt="{heading}" src="data:image/png;base64,{data}">'


def _table(table: Table) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    lines = [line("th", table.header), *(line("td", row) for row in table.rows)]
    return "\n".join([f"<h2>{escape(table.title)}</h2><table>", *lines, "</table>"])
