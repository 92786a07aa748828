"""The work of `posecue clips classify`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from posecue.cli.loading import simd_target
from posecue.cli.output import print_json, print_line, report, span_text
from posecue.cli.progress import ProgressBar
from posecue.cli.stopping import StopRequest
from posecue.clips import ClipModel, Verdict
from posecue.clips.classifying import check_window, classify, classify_windows
from posecue.clips.rendering import render
from posecue.errors import PosecueError, VideoError
from posecue.names import printable_path
from posecue.rendering import check_destination
from posecue.scanning import share_of
from posecue.video import Frame, VideoFile
from posecue.video.paths import find_videos


class ClassifyRun:
    """Labels every video it can, printing labels and failures as it meets them."""

    def __init__(
        self,
        paths: list[str],
        model_path: str,
        window: float | None,
        render_to: Path | None,
        as_json: bool,
    ) -> None:
        self._window, self._render_to, self._as_json = window, render_to, as_json
        self._should_stop = StopRequest()
        self._failed = False
        self._kept_for_rendering: list[Verdict] = []
        if window is not None:
            check_window(window)
        simd_target()
        self._model = ClipModel.load(model_path)
        self._videos = [video for path in paths for video in find_videos(path, self._fail)]
        if render_to is not None:
            check_destination(render_to, self._videos)
        self._bar = ProgressBar(len(self._videos) + (render_to is not None))

    def run(self) -> bool:
        """Whether every video was read to its end."""
        with self._bar:
            for done, path in enumerate(self._videos):
                try:
                    self._classify(path, self._frames(path, printable_path(Path(path).name), done))
                except VideoError as error:
                    self._fail(error)
            if self._render_to is not None and self._kept_for_rendering:
                frames = _readable(self._frames(self._videos[0], "rendering", 1))
                render(self._model, frames, self._kept_for_rendering, self._render_to)
        return not self._failed

    def _classify(self, path: str, frames: Iterator[Frame]) -> None:
        source = printable_path(path)
        if self._window is None:
            self._take(classify(self._model, frames, source=source))
            return
        for verdict in classify_windows(self._model, frames, self._window, source=source):
            self._take(verdict)

    def _frames(self, path: str, label: str, passes_done: int) -> Iterator[Frame]:
        with VideoFile(path) as video:
            for frame in video:
                if self._should_stop():
                    raise PosecueError("stopped before the end")
                self._bar.show(label, passes_done + share_of(frame.time, video.seconds))
                yield frame

    def _take(self, verdict: Verdict) -> None:
        if self._render_to is not None:
            self._kept_for_rendering.append(verdict)
        with self._bar.hidden():
            if self._as_json:
                print_json(verdict)
            else:
                print_line(_line(verdict))

    def _fail(self, error: VideoError) -> None:
        self._failed = True
        report(str(error))


def _readable(frames: Iterator[Frame]) -> Iterator[Frame]:
    with suppress(VideoError):  # The first pass has reported it.
        yield from frames


def _line(verdict: Verdict) -> str:
    start, end = verdict.start, verdict.end
    span = "" if start is None or end is None else f"{span_text(start, end)}  "
    return f"{verdict.source}  {span}{verdict.label}  score {verdict.scores[verdict.label]:.2f}"
