"""The work of `posecue scan`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from posecue.cli.batch_run import BatchRun
from posecue.cli.output import print_scanned, report
from posecue.errors import VideoError
from posecue.events import Event
from posecue.model import Model
from posecue.scanning import Progress, Scanner


class ScanRun(BatchRun):
    """Scans every video it can, printing actions and failures as it meets them."""

    def __init__(
        self,
        paths: list[str],
        model: Model,
        workers: int | None,
        scheduler: str | None,
        render_to: Path | None,
        as_json: bool,
        should_stop: Callable[[], bool],
    ) -> None:
        self._scanner = Scanner(
            model, workers, should_stop, scheduler=scheduler, ends_only=render_to is None
        )
        super().__init__(paths, render_to, should_stop)
        self._as_json = as_json
        self._has_found_an_action = self._has_read_a_frame = False
        self._kept_for_rendering: list[Event] = []

    def run(self) -> bool:
        """Whether every video was read to its end."""
        with self._bar:
            self._scan()
            self._check_not_stopped()
            if self._render_to is not None and self._has_read_a_frame:
                from posecue.rendering import render

                render(self._frames_to_render(), self._kept_for_rendering, self._render_to)
        if not (self._has_found_an_action or self._failed or self._as_json):
            report("no action found")
        return not self._failed

    def _scan(self) -> None:
        with closing(self._scanner.outcomes(self._videos, resume=True)) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, Progress):
                    self._has_read_a_frame = True
                    self._bar.show(self._labels[outcome.index], outcome.index + outcome.share)
                elif isinstance(outcome, VideoError):
                    self._fail(outcome)
                else:
                    self._take(outcome)

    def _take(self, event: Event) -> None:
        if self._render_to is not None:
            self._kept_for_rendering.append(event)
        if event.type == "end":
            self._has_found_an_action = True
            with self._bar.hidden():
                print_scanned(event, self._as_json)
