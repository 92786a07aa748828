"""What the commands that go through video files share."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from posecue.cli.output import report
from posecue.cli.progress import ProgressBar
from posecue.errors import PosecueError, VideoError
from posecue.names import printable_path
from posecue.scanning import share_of
from posecue.video import Frame, VideoFile
from posecue.video.paths import find_videos


class BatchRun:
    """The videos, with their progress and failures. Rendering is a second pass over the one."""

    def __init__(
        self, paths: list[str], render_to: Path | None, should_stop: Callable[[], bool]
    ) -> None:
        self._render_to, self._should_stop = render_to, should_stop
        self._failed = False
        self._videos = [video for path in paths for video in find_videos(path, self._fail)]
        self._labels = [printable_path(Path(video).name) for video in self._videos]
        if render_to is not None:
            from posecue.rendering import check_destination

            check_destination(render_to, self._videos)
        self._bar = ProgressBar(len(self._videos) + (render_to is not None))

    def _frames(self, path: str, label: str, passes_done: int) -> Iterator[Frame]:
        with VideoFile(path) as video:
            for frame in video:
                self._check_not_stopped()
                self._bar.show(label, passes_done + share_of(frame.time, video.seconds))
                yield frame

    def _frames_to_render(self) -> Iterator[Frame]:
        with suppress(VideoError):  # The first pass has reported it.
            yield from self._frames(self._videos[0], "rendering", 1)

    def _check_not_stopped(self) -> None:
        if self._should_stop():
            raise PosecueError("stopped before the end")

    def _fail(self, error: VideoError) -> None:
        self._failed = True
        report(str(error))
