"""Prints tables for people."""

import sys
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from posecue.names import one_line

_PIPED_WIDTH = 120


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Cells are plain text, never markup. Columns of figures are aligned to the right."""
    columns = [
        Column(name, justify="right" if _holds_figures(cells) else "left", overflow="fold")
        for name, *cells in zip(header, *rows, strict=True)
    ]
    table = Table(
        *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1)
    )
    for row in rows:
        table.add_row(*(Text(one_line(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    console.print(Text(one_line(title), style="bold"), table, "")


def _holds_figures(cells: Sequence[str]) -> bool:
    return all(cell == "n/a" or cell.rstrip("%").replace(".", "").isdigit() for cell in cells)
