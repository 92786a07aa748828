"""The work of `posecue clips classify`."""

from collections.abc import Iterator
from pathlib import Path

from posecue.cli.batch_run import BatchRun
from posecue.cli.loading import simd_target
from posecue.cli.output import print_json, print_line, span_text
from posecue.cli.stopping import StopRequest
from posecue.clips import ClipModel, Verdict
from posecue.clips.classifying import check_window, classify, classify_windows
from posecue.clips.rendering import render
from posecue.errors import VideoError
from posecue.names import printable_path
from posecue.video import Frame


class ClassifyRun(BatchRun):
    """Labels every video it can, printing labels and failures as it meets them."""

    def __init__(
        self,
        paths: list[str],
        model_path: str,
        window: float | None,
        render_to: Path | None,
        as_json: bool,
    ) -> None:
        should_stop = StopRequest()
        self._window, self._as_json = window, as_json
        self._kept_for_rendering: list[Verdict] = []
        if window is not None:
            check_window(window)
        simd_target()
        self._model = ClipModel.load(model_path)
        super().__init__(paths, render_to, should_stop)

    def run(self) -> bool:
        """Whether every video was read to its end."""
        with self._bar:
            for done, path in enumerate(self._videos):
                try:
                    self._classify(path, self._frames(path, self._labels[done], done))
                except VideoError as error:
                    self._fail(error)
            if self._render_to is not None and self._kept_for_rendering:
                frames = self._frames_to_render()
                render(self._model, frames, self._kept_for_rendering, self._render_to)
        return not self._failed

    def _classify(self, path: str, frames: Iterator[Frame]) -> None:
        source = printable_path(path)
        if self._window is None:
            self._take(classify(self._model, frames, source=source))
            return
        for verdict in classify_windows(self._model, frames, self._window, source=source):
            self._take(verdict)

    def _take(self, verdict: Verdict) -> None:
        if self._render_to is not None:
            self._kept_for_rendering.append(verdict)
        with self._bar.hidden():
            if self._as_json:
                print_json(verdict)
            else:
                print_line(_line(verdict))


def _line(verdict: Verdict) -> str:
    start, end = verdict.start, verdict.end
    span = "" if start is None or end is None else f"{span_text(start, end)}  "
    return f"{verdict.source}  {span}{verdict.label}  score {verdict.scores[verdict.label]:.2f}"
