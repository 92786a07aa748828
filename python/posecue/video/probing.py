"""Tries a source out."""

import time
from dataclasses import dataclass

from posecue.errors import VideoError
from posecue.video.feed import EndOfFeed, Feed, StateChange
from posecue.video.frame import Frame
from posecue.video.pacing import UnixClock
from posecue.video.source import NO_KEY_FRAME, Source

# The first frames come in a burst, having waited while FFmpeg studied the stream.
_SETTLING_SECONDS = 0.25
_MEASURED_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 15.0
_RELEASE_SECONDS = 1.0


@dataclass(frozen=True)
class Probe:
    """The upright size of a source's frames, and their measured rate."""

    width: int
    height: int
    fps: float


def probe(source: Source) -> Probe:
    """Reads about a second of frames, or raises VideoError. Call it on the main thread."""
    source.prepare()
    feed = Feed(source, UnixClock())
    feed.start()
    try:
        last, times = _sample(feed)
    finally:
        feed.close(_RELEASE_SECONDS)
    settled = [moment for moment in times if moment >= times[0] + _SETTLING_SECONDS]
    times = settled if len(settled) > 1 else times
    seconds = times[-1] - times[0]
    height, width = last.luma().shape
    return Probe(width, height, (len(times) - 1) / seconds if seconds else 0.0)


def _sample(feed: Feed) -> tuple[Frame, list[float]]:
    """The last frame, and the times of all."""
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    last, times = None, []
    while item := feed.take(deadline - time.monotonic()):
        match item:
            case Frame():
                last = item
                times.append(item.time)
                if times[-1] - times[0] >= _SETTLING_SECONDS + _MEASURED_SECONDS:
                    break
            case StateChange("offline", reason) if reason != NO_KEY_FRAME:
                raise VideoError(reason)
            case EndOfFeed(Exception() as error):
                raise error
            case EndOfFeed():
                break
    if last is None:
        raise VideoError(NO_KEY_FRAME)
    return last, times
