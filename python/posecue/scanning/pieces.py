"""Cuts files into pieces. The cuts depend on the file alone, and so do the events."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from posecue.errors import VideoError
from posecue.names import printable_path
from posecue.video import VideoFile

# The judge remembers 1.8 s, and flow and people take a moment to be picked up.
WARM_UP_SECONDS = 3.0
# Longer pieces spend less on warming up, and shorter ones share out more evenly.
PIECE_SECONDS = 25.0
LONGEST_UNCUT_SECONDS = 60.0
# Steps wait in memory for their turn, but not those of a longer piece.
LONG_PIECE_SECONDS = 660.0


@dataclass(frozen=True, slots=True)
class Piece:
    """The frames of a file from `start` until just before `stop`."""

    path: str
    source: str  # the file's name in events and errors
    start: float = 0.0
    stop: float = math.inf
    file_seconds: float | None = None
    origin: float | None = None  # the first frame's timestamp, if the piece is found by seeking
    is_shareable: bool = False  # whether another process can read it

    @property
    def seconds(self) -> float | None:
        return min(self.stop, self.file_seconds) - self.start if self.file_seconds else None

    @property
    def is_long(self) -> bool:
        return (self.seconds or 0) > LONG_PIECE_SECONDS

    def can_wait(self, ends_only: bool) -> bool:
        """Whether it may be read ahead of its turn. A whole file can wait as its `end` events."""
        is_whole = self.origin is None
        return self.is_shareable and (not self.is_long or (ends_only and is_whole))


def pieces_of(path: str) -> Iterator[Piece]:
    """At least one. Whatever is wrong with the file shows when that is read."""
    whole = Piece(path, printable_path(path))
    # A name such as /dev/stdin means something else to a worker, and a pipe can be read only once.
    if not os.path.isfile(path) or not (real := Path(path).resolve()).is_file():  # noqa: PTH113
        yield whole
        return
    cuts: list[float] = []
    try:
        with VideoFile(path) as video:
            whole = replace(whole, path=str(real), file_seconds=video.seconds, is_shareable=True)
            if video.seconds and video.seconds > LONGEST_UNCUT_SECONDS:
                origin, keys = video.key_frames(PIECE_SECONDS)
                # Warming up from a key frame, a piece decodes nothing that it does not use.
                last = video.seconds - 2 * WARM_UP_SECONDS - PIECE_SECONDS / 5
                cuts = [key + WARM_UP_SECONDS for key in keys if key < last]
    except VideoError:
        pass
    for start, stop in pairwise([0.0, *cuts, math.inf]):
        yield replace(whole, start=start, stop=stop, origin=origin if cuts else None)
