"""Files to events, in order."""

import logging
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING

from msgspec.structs import replace

from posecue.detection.reporter import Reporter
from posecue.detection.steps import Step
from posecue.errors import UsageError, VideoError, WorkerFileError
from posecue.events import Event
from posecue.execution import Workers, open_cluster
from posecue.model import Model
from posecue.scanning.joining import joined
from posecue.scanning.pieces import pieces_of
from posecue.scanning.sharing import Sharing
from posecue.video.paths import StrPath, find_videos

if TYPE_CHECKING:
    from posecue.scanning.journal import Journal

_log = logging.getLogger(__name__)


def scan(
    path: StrPath,
    model: Model | None = None,
    *,
    workers: int | None = None,
    size: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
) -> Iterator[Event]:
    """One `end` event for each action in a video file, or in the videos under a folder.

    `workers` defaults to the usable cores. Neither it nor a Dask `scheduler` changes the events.
    `size` is the working size in lines. With `resume`, files that an interrupted scan finished give
    their events without being read again. Whatever can be read is scanned first. Then a VideoError
    names the files that failed.
    """
    scanner = Scanner(Model.chosen(model, size), workers, scheduler=scheduler, ends_only=True)
    failures: list[VideoError] = []
    with closing(scanner.outcomes(find_videos(path, failures.append), resume)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, VideoError):
                failures.append(outcome)
            elif isinstance(outcome, Event):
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
        *,
        scheduler: str | None = None,
        ends_only: bool = False,
    ) -> None:
        if workers is not None and not (isinstance(workers, int) and workers >= 1):
            raise UsageError(f"workers must be a whole number from 1 up, not {workers!r}")
        if workers is not None and scheduler is not None:
            raise UsageError("give a number of workers or a scheduler, not both")
        self._model, self._workers, self._should_stop = model, workers, should_stop
        self._scheduler, self._ends_only = scheduler, ends_only
        self._positions = count(1)

    def outcomes(
        self, videos: Sequence[str], resume: bool = False
    ) -> Generator[Outcome, None, None]:
        """Open events end before a file's error, and on stopping. Resuming gives only ends."""
        journal = self._journal(videos) if resume and len(videos) > 1 else None
        finished = journal.finished if journal else {}
        if finished:
            _log.info("resuming: %d of %d files are done", len(finished), len(videos))
        is_worth_resuming = False
        with closing(self._sharing(videos, finished)) as sharing:
            for index in range(len(videos)):
                if self._should_stop():
                    return
                if journal and index in finished:
                    yield from map(self._numbered, journal.events(index))
                    continue
                ends, error = yield from self._outcomes_of(index, sharing)
                is_worth_resuming |= isinstance(error, WorkerFileError)
                if journal and not (error or self._should_stop()):
                    journal.keep(index, ends)
        if journal and not (is_worth_resuming or self._should_stop()):
            journal.clear()

    def _journal(self, videos: Sequence[str]) -> "Journal":
        from posecue.scanning.journal import Journal

        return Journal(self._model, videos)

    def _sharing(self, videos: Sequence[str], finished: Container[int]) -> Sharing:
        left = ((index, video) for index, video in enumerate(videos) if index not in finished)
        pieces = ((index, piece) for index, video in left for piece in pieces_of(video))
        workers: int | Workers | None = self._workers
        if self._scheduler is not None:
            workers = open_cluster(self._scheduler, should_stop=self._should_stop)
        return Sharing(self._model, pieces, workers, self._should_stop, ends_only=self._ends_only)

    def _outcomes_of(
        self, index: int, sharing: Sharing
    ) -> Generator[Outcome, None, tuple[list[Event], VideoError | None]]:
        """Returns the file's ends, and its error."""
        ends, error = [], None
        for outcome in self._read(index, sharing):
            if isinstance(outcome, VideoError):
                error = outcome
            elif isinstance(outcome, Event) and outcome.type == "end":
                ends.append(outcome)
                outcome = self._numbered(outcome)
            elif isinstance(outcome, Event) and self._ends_only:
                continue
            yield outcome
        return ends, error

    def _read(self, index: int, sharing: Sharing) -> Iterator[Outcome]:
        readings = sharing.readings(index)
        first, findings = next(readings)
        reporter, seconds = Reporter(self._model, first.source), first.file_seconds
        for finding in joined(chain([(first, findings)], readings), sharing.read_here):
            if self._should_stop():
                break
            if isinstance(finding, Step):
                yield from reporter.advance(finding)
                yield Progress(index, share_of(finding.time, seconds))
            else:
                yield from reporter.finish()
                yield finding
        yield from reporter.finish()

    def _numbered(self, end: Event) -> Event:
        return replace(end, position=next(self._positions))
