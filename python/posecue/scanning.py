"""Finds the actions in recorded video, as fast as possible and dropping no frame."""

from collections.abc import Iterable, Iterator

from posecue.errors import VideoError
from posecue.events import Event
from posecue.messaging import Positions
from posecue.model import Model
from posecue.pipeline import Pipeline
from posecue.video import Frame, read_file
from posecue.video.paths import StrPath, find_videos, printable_path


def scan(path: StrPath, model: Model | None = None) -> Iterator[Event]:
    """One `end` event for each action in a video file, or in the videos under a folder.

    Whatever can be read is scanned first. Then a VideoError names the files that failed.
    """
    scanner = Scanner(model)
    failures: list[VideoError] = []
    for video in find_videos(path, failures.append):
        try:
            events = scanner.events(video, read_file(video))
            yield from (event for event in events if event.type == "end")
        except VideoError as error:
            failures.append(error)
    if failures:
        raise VideoError("; ".join(map(str, failures)))


class Scanner:
    """Scans files one after another with one model, numbering their `end` events throughout."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = Model.bundled() if model is None else model
        self._positions = Positions()

    def events(self, path: StrPath, frames: Iterable[Frame]) -> Iterator[Event]:
        """Events of every type. If the frames fail, open events end before the error is raised."""
        for event in self._unnumbered(printable_path(path), frames):
            yield self._positions.number(event) if event.type == "end" else event

    def _unnumbered(self, source: str, frames: Iterable[Frame]) -> Iterator[Event]:
        pipeline = Pipeline(self._model, source)
        try:
            for frame in frames:
                yield from pipeline.process(frame)
        except VideoError:
            yield from pipeline.detector.finish()
            raise
        yield from pipeline.detector.finish()
