"""Files to events, in order."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count

from msgspec.structs import replace

from posecue.detection.reporter import Reporter
from posecue.errors import UsageError, VideoError
from posecue.events import Event
from posecue.model import Model
from posecue.scanning.joining import joined
from posecue.scanning.pieces import pieces_of
from posecue.scanning.sharing import Sharing
from posecue.video.paths import StrPath, find_videos


def scan(
    path: StrPath,
    model: Model | None = None,
    *,
    workers: int | None = None,
    size: int | None = None,
) -> Iterator[Event]:
    """One `end` event for each action in a video file, or in the videos under a folder.

    `workers` defaults to the usable cores, and does not change the events. `size` is the working
    size in lines. Whatever can be read is scanned first. Then a VideoError names the files that
    failed.
    """
    scanner = Scanner(Model.chosen(model, size), workers)
    failures: list[VideoError] = []
    with closing(scanner.outcomes(find_videos(path, failures.append))) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, VideoError):
                failures.append(outcome)
            elif isinstance(outcome, Event) and outcome.type == "end":
                yield outcome
    if failures:
        raise VideoError("; ".join(map(str, failures)))


@dataclass(frozen=True, slots=True)
class Progress:
    """A frame has been scanned."""

    index: int  # of its file
    share: float  # of that file, or 0 if its length is unknown


def share_of(time: float, seconds: float | None) -> float:
    return min(time / seconds, 1.0) if seconds else 0.0


Outcome = Event | VideoError | Progress


class Scanner:
    """Scans files with one model, numbering their `end` events throughout."""

    def __init__(
        self,
        model: Model,
        workers: int | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> None:
        if workers is not None and not (isinstance(workers, int) and workers >= 1):
            raise UsageError(f"workers must be a whole number from 1 up, not {workers!r}")
        self._model, self._workers, self._should_stop = model, workers, should_stop
        self._positions = count(1)

    def outcomes(self, videos: Sequence[str]) -> Generator[Outcome, None, None]:
        """Events of every type. Open events end before a file's error, and on stopping."""
        pieces = ((index, p) for index, video in enumerate(videos) for p in pieces_of(video))
        with closing(Sharing(self._model, pieces, self._workers, self._should_stop)) as sharing:
            for index in range(len(videos)):
                if self._should_stop():
                    return
                yield from self._outcomes_of(index, sharing)

    def _outcomes_of(self, index: int, sharing: Sharing) -> Iterator[Outcome]:
        readings = sharing.readings(index)
        first, findings = next(readings)
        reporter, seconds = Reporter(self._model, first.source), first.file_seconds
        for step in joined(chain([(first, findings)], readings), sharing.read_here):
            if self._should_stop():
                break
            if isinstance(step, VideoError):
                yield from self._numbered(reporter.finish())
                yield step
            else:
                yield from self._numbered(reporter.advance(step))
                yield Progress(index, share_of(step.time, seconds))
        yield from self._numbered(reporter.finish())

    def _numbered(self, events: list[Event]) -> list[Event]:
        return [
            replace(e, position=next(self._positions)) if e.type == "end" else e for e in events
        ]
