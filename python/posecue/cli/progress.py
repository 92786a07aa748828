"""The progress bar of `scan`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Column

from posecue.cli.output import one_line
from posecue.video import Frame, VideoFile


class ProgressBar:
    """One bar over several passes through files, on standard error if that is a terminal."""

    def __init__(self, passes: int) -> None:
        label = Column(no_wrap=True, max_width=40)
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
        self._passes_begun = 0

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.live.stop()

    def read(self, path: str, label: str) -> Iterator[Frame]:
        """The frames of a file, moving the bar on by one pass."""
        done = self._passes_begun
        self._passes_begun += 1
        self._progress.update(self._task, description=one_line(label), completed=done)
        with VideoFile(path) as video:
            for frame in video:
                share = min(1.0, frame.time / video.seconds) if video.seconds else 0.0
                self._progress.update(self._task, completed=done + share)
                yield frame

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Clears the bar while a line is printed."""
        self._progress.live.stop()
        yield
        self._progress.start()
