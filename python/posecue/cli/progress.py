"""Progress bars."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column

from posecue.cli.output import report
from posecue.names import one_line


class ProgressBar:
    """One bar over several passes through files, on standard error if that is a terminal."""

    def __init__(self, passes: int) -> None:
        label = Column(no_wrap=True, max_width=64)
        self._progress = Progress(
            TextColumn("{task.description}", markup=False, table_column=label),
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            # Rich would send standard output to the bar's stream, even when it is piped.
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._task = self._progress.add_task("", total=passes)

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._progress.live.stop()

    def show(self, label: str, passes_done: float) -> None:
        self._progress.update(self._task, description=one_line(label), completed=passes_done)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Clears the bar while a line is printed."""
        self._progress.live.stop()
        yield
        self._progress.start()


class StageBar(ProgressBar):
    """A bar for each stage on a terminal, and elsewhere a line."""

    def __init__(self) -> None:
        super().__init__(1)
        self._stage = ""

    def __call__(self, stage: str, share: float) -> None:
        if stage != self._stage:
            self._stage = stage
            self._progress.reset(self._task, description=stage)
            if not sys.stderr.isatty():
                report(stage)
        self._progress.update(self._task, completed=share)
