"""Reads a source in the background, so that a hanging or hasty one holds nobody up."""

import math
import threading
import time
from collections import deque
from dataclasses import dataclass

from posecue.errors import VideoError
from posecue.events import State
from posecue.video.frame import Frame, NoPicture
from posecue.video.pacing import UnixClock
from posecue.video.source import NO_ANSWER, FinalError, Source

# Enough to ride out a burst from the network, and few enough to stay current.
KEPT_FRAMES = 4
_LONGEST_SILENCE_SECONDS = 4.0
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
    """A source's frames and changes of state, in order. Only live frames are ever dropped.

    Times never run backwards, and the frames after each change of state have a new segment.
    """

    def __init__(self, source: Source, clock: UnixClock) -> None:
        self.received = 0
        self.dropped = 0
        self._source = source
        self._clock = clock
        self._items: deque[FeedItem] = deque()
        self._state = StateChange("connecting")
        self._silent_at = math.inf  # on the monotonic clock
        self._silence_reason = NO_ANSWER
        self._time = -math.inf
        self._segment = 0
        self._segment_offset = 0
        self._changed = threading.Condition()
        self._closed = threading.Event()
        # A daemon, because a call into FFmpeg cannot be interrupted before its timeout.
        self._reader = threading.Thread(target=self._run, name=f"read {source.name}", daemon=True)

    def start(self) -> None:
        """Begins to read."""
        self._expect_frame(NO_ANSWER)
        self._reader.start()

    def take(self, timeout: float) -> FeedItem | None:
        """The oldest item, or None if there is none in time."""
        deadline = time.monotonic() + timeout
        with self._changed:
            while not self._items:
                now = time.monotonic()
                # Silence is timed here, since the reader may be stuck where no timeout reaches.
                if now >= self._silent_at:
                    self._go_offline(self._silence_reason)
                elif now >= deadline:
                    return None
                else:
                    self._changed.wait(min(deadline, self._silent_at) - now)
            self._changed.notify_all()
            return self._items.popleft()

    def close(self, timeout: float) -> None:
        """Stops reading, and waits this long at most for the source to be let go."""
        with self._changed:
            self._closed.set()
            self._silent_at = math.inf
            self._changed.notify_all()
        self._reader.join(timeout)

    def _run(self) -> None:
        try:
            if self._source.live:
                self._read_with_retries()
            else:
                self._read_once()
        except Exception as error:
            self._end(error)
        else:
            self._end(None)

    def _read_with_retries(self) -> None:
        delay = _FIRST_RETRY_SECONDS
        while not self._closed.is_set():
            received_before = self.received
            try:
                self._read_once()
                return
            except FinalError:
                raise
            except VideoError as error:
                self._go_offline(str(error))
            except Exception as error:
                # Its message may quote the URL.
                self._go_offline(f"reading failed unexpectedly ({type(error).__name__})")
            if self.received > received_before:
                delay = _FIRST_RETRY_SECONDS
            self._closed.wait(delay)
            delay = min(2 * delay, _LONGEST_RETRY_SECONDS)

    def _read_once(self) -> None:
        for item in self._source.read(self._clock):
            with self._changed:
                if self._closed.is_set():
                    return
                if not isinstance(item, NoPicture):
                    self._accept(item)
                elif self._state.state != "offline":
                    self._silence_reason = item.reason
                elif self._silent_at == math.inf and item.reason != self._state.reason:
                    self._expect_frame(item.reason)

    def _accept(self, frame: Frame) -> None:
        if self._state.state != "online":
            self._segment_offset = self._segment + 1 - frame.segment if self.received else 0
            self._change_state(StateChange("online"))
        self._time = max(self._time, frame.time)
        self._segment = frame.segment + self._segment_offset
        self._make_room()
        self._put(Frame(self._time, frame.picture, self._segment))
        self.received += 1
        self._expect_frame(NO_ANSWER)

    def _make_room(self) -> None:
        if not self._source.live:
            self._changed.wait_for(lambda: len(self._items) < KEPT_FRAMES or self._closed.is_set())
            return
        frames = [place for place, item in enumerate(self._items) if isinstance(item, Frame)]
        if len(frames) >= KEPT_FRAMES:
            del self._items[frames[0]]
            self.dropped += 1

    def _expect_frame(self, reason_if_none: str) -> None:
        if self._source.live:
            self._silent_at = time.monotonic() + _LONGEST_SILENCE_SECONDS
            self._silence_reason = reason_if_none

    def _go_offline(self, reason: str) -> None:
        with self._changed:
            self._silent_at = math.inf
            self._change_state(StateChange("offline", reason))

    def _change_state(self, change: StateChange) -> None:
        if change != self._state:
            self._state = change
            self._put(change)

    def _end(self, error: Exception | None) -> None:
        with self._changed:
            self._silent_at = math.inf
            self._put(EndOfFeed(error))

    def _put(self, item: FeedItem) -> None:
        self._items.append(item)
        self._changed.notify_all()
