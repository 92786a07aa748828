"""The work of `posecue scan`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from posecue.cli.loading import load_model
from posecue.cli.output import print_scanned, report
from posecue.cli.progress import ProgressBar
from posecue.errors import PosecueError, UsageError, VideoError
from posecue.events import Event
from posecue.scanning import Scanner
from posecue.video import Frame
from posecue.video.paths import find_videos, printable_path


class ScanRun:
    """Scans every video it can, printing actions and failures as it meets them."""

    def __init__(
        self,
        paths: list[str],
        model_path: str | None,
        render_to: Path | None,
        as_json: bool,
        should_stop: Callable[[], bool],
    ) -> None:
        self._render_to = render_to
        self._as_json = as_json
        self._should_stop = should_stop
        self._failed = False
        self._actions_found = 0
        self._frames_read = 0
        self._scanner = Scanner(load_model(model_path))
        self._videos = [video for path in paths for video in find_videos(path, self._fail)]
        if render_to is not None:
            from posecue.rendering import check_destination

            if len(self._videos) != 1:
                raise UsageError(f"--render needs exactly one video, not {len(self._videos)}")
            check_destination(render_to, self._videos[0])
        self._bar = ProgressBar(len(self._videos) + (render_to is not None))

    def run(self) -> bool:
        """Whether every video was read to its end."""
        with self._bar:
            for video in self._videos:
                events = self._scan(video)
                self._check_not_stopped()
                if self._render_to is not None and self._frames_read:
                    self._render(video, events, self._render_to)
        if not (self._actions_found or self._failed or self._as_json):
            report("no action found")
        return not self._failed

    def _scan(self, video: str) -> list[Event]:
        kept_for_rendering = []
        try:
            for event in self._scanner.events(video, self._frames_until_stopped(video)):
                if self._render_to is not None:
                    kept_for_rendering.append(event)
                if event.type == "end":
                    self._actions_found += 1
                    with self._bar.hidden():
                        print_scanned(event, self._as_json)
        except VideoError as error:
            self._fail(error)
        return kept_for_rendering

    def _frames_until_stopped(self, video: str) -> Iterator[Frame]:
        for frame in self._bar.read(video, printable_path(Path(video).name)):
            if self._should_stop():
                return
            self._frames_read += 1
            yield frame

    def _render(self, video: str, events: list[Event], destination: Path) -> None:
        from posecue.rendering import render

        def readable_frames() -> Iterator[Frame]:
            with suppress(VideoError):  # The scan has reported it.
                for frame in self._bar.read(video, "rendering"):
                    self._check_not_stopped()
                    yield frame

        render(readable_frames(), events, destination)

    def _check_not_stopped(self) -> None:
        if self._should_stop():
            raise PosecueError("stopped before the end")

    def _fail(self, error: VideoError) -> None:
        self._failed = True
        report(str(error))
