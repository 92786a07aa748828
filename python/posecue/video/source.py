"""What a feed needs to know of a camera or a file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from posecue.errors import VideoError
from posecue.video.frame import Frame, NoPicture
from posecue.video.pacing import UnixClock

NO_ANSWER = "no answer"
NO_KEY_FRAME = "it answers, but has sent no key frame that can be decoded"


class FinalError(VideoError):
    """A failure of a live source that must not be retried, as its frames would come again."""


@dataclass(frozen=True)
class Source:
    """A named supply of frames on Unix time. It is finished when `read` ends without an error."""

    name: str
    read: Callable[[UnixClock], Iterator[Frame | NoPicture]]
    # A live source drops frames rather than fall behind, and is retried when it fails.
    live: bool
    # To be called on the main thread before reading. A camera's fault shows only in `read`.
    prepare: Callable[[], None] = lambda: None
    # Whether another machine could read it, and the file that it would need.
    is_portable: bool = False
    file: Path | None = None
