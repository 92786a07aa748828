"""The work of `posecue scan`."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from posecue.cli.output import print_scanned, report
from posecue.cli.progress import ProgressBar
from posecue.errors import PosecueError, VideoError
from posecue.events import Event
from posecue.model import Model
from posecue.names import printable_path
from posecue.scanning import Progress, Scanner, share_of
from posecue.video import Frame, VideoFile
from posecue.video.paths import find_videos


class ScanRun:
    """Scans every video it can, printing actions and failures as it meets them."""

    def __init__(
        self,
        paths: list[str],
        model: Model,
        workers: int | None,
        render_to: Path | None,
        as_json: bool,
        should_stop: Callable[[], bool],
    ) -> None:
        self._render_to = render_to
        self._as_json = as_json
        self._should_stop = should_stop
        self._failed = False
        self._actions_found = 0
        self._has_read_a_frame = False
        self._kept_for_rendering: list[Event] = []
        self._scanner = Scanner(model, workers, should_stop)
        self._videos = [video for path in paths for video in find_videos(path, self._fail)]
        if render_to is not None:
            from posecue.rendering import check_destination

            check_destination(render_to, self._videos)
        self._bar = ProgressBar(len(self._videos) + (render_to is not None))

    def run(self) -> bool:
        """Whether every video was read to its end."""
        with self._bar:
            self._scan()
            self._check_not_stopped()
            if self._render_to is not None and self._has_read_a_frame:
                self._render(self._videos[0], self._render_to)
        if not (self._actions_found or self._failed or self._as_json):
            report("no action found")
        return not self._failed

    def _scan(self) -> None:
        labels = [printable_path(Path(video).name) for video in self._videos]
        with closing(self._scanner.outcomes(self._videos)) as outcomes:
            for outcome in outcomes:
                if isinstance(outcome, Progress):
                    self._has_read_a_frame = True
                    self._bar.show(labels[outcome.index], outcome.index + outcome.share)
                elif isinstance(outcome, VideoError):
                    self._fail(outcome)
                else:
                    self._take(outcome)

    def _take(self, event: Event) -> None:
        if self._render_to is not None:
            self._kept_for_rendering.append(event)
        if event.type == "end":
            self._actions_found += 1
            with self._bar.hidden():
                print_scanned(event, self._as_json)

    def _render(self, path: str, destination: Path) -> None:
        from posecue.rendering import render

        def readable_frames() -> Iterator[Frame]:
            # The scan has reported any error.
            with suppress(VideoError), VideoFile(path) as video:
                for frame in video:
                    self._check_not_stopped()
                    self._bar.show("rendering", 1 + share_of(frame.time, video.seconds))
                    yield frame

        render(readable_frames(), self._kept_for_rendering, destination)

    def _check_not_stopped(self) -> None:
        if self._should_stop():
            raise PosecueError("stopped before the end")

    def _fail(self, error: VideoError) -> None:
        self._failed = True
        report(str(error))
