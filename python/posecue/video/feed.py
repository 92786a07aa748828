"""Reads a source in the background, so that a hanging or hasty one holds nobody up."""

import threading
from collections import deque
from dataclasses import dataclass

from posecue.errors import VideoError
from posecue.events import State
from posecue.video.frame import Frame
from posecue.video.pacing import UnixClock
from posecue.video.sources import Source

# Enough to ride out a burst from the network, and few enough to stay current.
KEPT_FRAMES = 4
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 5.0


@dataclass(frozen=True)
class StateChange:
    """The source came online or went offline, between the frames on either side of this."""

    state: State
    reason: str = ""


@dataclass(frozen=True)
class EndOfFeed:
    """Nothing follows. `error` is None when a file was played to its end."""

    error: Exception | None = None


FeedItem = Frame | StateChange | EndOfFeed


class Feed:
    """A source's frames and changes of state, in order. Only live frames are ever dropped."""

    def __init__(self, source: Source, clock: UnixClock) -> None:
        self.received = 0
        self.dropped = 0
        self._source = source
        self._clock = clock
        self._items: deque[FeedItem] = deque()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        # A daemon, because a call into FFmpeg cannot be interrupted before its timeout.
        self._reader = threading.Thread(target=self._run, name=f"read {source.name}", daemon=True)

    def start(self) -> None:
        """Begins to read."""
        self._reader.start()

    def take(self, timeout: float) -> FeedItem | None:
        """The oldest item, or None if there is none in time."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._items, timeout):
                return None
            self._changed.notify()
            return self._items.popleft()

    def close(self, timeout: float) -> None:
        """Stops reading, and waits this long at most for the source to be let go."""
        with self._changed:
            self._closed.set()
            self._changed.notify()
        self._reader.join(timeout)

    def _run(self) -> None:
        try:
            if self._source.live:
                self._read_with_retries()
            else:
                self._read_once()
        except Exception as error:
            self._put(EndOfFeed(error))
        else:
            self._put(EndOfFeed())

    def _read_with_retries(self) -> None:
        delay = _FIRST_RETRY_SECONDS
        while not self._closed.is_set():
            received_before = self.received
            try:
                self._read_once()
            except VideoError as error:
                self._put(StateChange("offline", str(error)))
            if self.received > received_before:
                delay = _FIRST_RETRY_SECONDS
            self._closed.wait(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)

    def _read_once(self) -> None:
        for number, frame in enumerate(self._source.read(self._clock)):
            if self._closed.is_set():
                return
            if number == 0:
                self._put(StateChange("online"))
            self._make_room()
            self._put(frame)
            self.received += 1

    def _make_room(self) -> None:
        with self._changed:
            if not self._source.live:
                self._changed.wait_for(
                    lambda: len(self._items) < KEPT_FRAMES or self._closed.is_set()
                )
                return
            frames = [place for place, item in enumerate(self._items) if isinstance(item, Frame)]
            if len(frames) >= KEPT_FRAMES:
                del self._items[frames[0]]
                self.dropped += 1

    def _put(self, item: FeedItem) -> None:
        with self._changed:
            self._items.append(item)
            self._changed.notify()
