"""Labels a video, whole or piece by piece."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from os import PathLike

from msgspec.structs import replace

from posecue.clips.encoding import sums_of
from posecue.clips.model import ClipModel, Verdict
from posecue.detection.clock import LONGEST_STEP_SECONDS
from posecue.errors import UsageError, VideoError
from posecue.names import printable_path
from posecue.video import Frame, read_file
from posecue.video.paths import StrPath

Video = StrPath | Iterable[Frame]

SHORTEST_WINDOW_SECONDS = 0.2


def classify(model: ClipModel, video: Video, *, source: str | None = None) -> Verdict:
    """One label for a file, or for frames. Raises VideoError."""
    frames, source = _opened(video, source)
    verdict = _verdict(model, frames, source)
    if verdict is None:
        raise _too_short(source)
    return replace(verdict, start=None, end=None)


def classify_windows(
    model: ClipModel, video: Video, seconds: float, *, source: str | None = None
) -> Iterator[Verdict]:
    """A label for every so many seconds, as each is read. A lone last frame gets none."""
    check_window(seconds)
    frames, source = _opened(video, source)
    has_verdict = False
    for _, window in groupby(frames, lambda frame: math.floor(frame.time / seconds + 1e-6)):
        if verdict := _verdict(model, window, source):
            has_verdict = True
            yield verdict
    if not has_verdict:
        raise _too_short(source)


def check_window(seconds: float) -> None:
    if not SHORTEST_WINDOW_SECONDS <= seconds < math.inf:
        raise UsageError(f"a window must be at least {SHORTEST_WINDOW_SECONDS} s, not {seconds:g}")


def _opened(video: Video, source: str | None) -> tuple[Iterable[Frame], str]:
    if isinstance(video, str | PathLike):
        return read_file(video), source or printable_path(video)
    return video, source or ""


def _verdict(model: ClipModel, frames: Iterable[Frame], source: str) -> Verdict | None:
    first, last = math.inf, -math.inf

    def timed() -> Iterator[Frame]:
        nonlocal first, last
        for frame in frames:
            first, last = min(first, frame.time), frame.time
            yield frame

    batches = model.describer().describe(timed())
    if (first_batch := next(batches, None)) is None:
        return None
    sums = sums_of(model.codebooks, chain([first_batch], batches))
    return replace(model.verdict(source, sums), start=round(first, 3), end=round(last, 3))


def _too_short(source: str) -> VideoError:
    need = f"two frames at most {LONGEST_STEP_SECONDS} s apart"
    return VideoError(f"{source or 'the video'}: it takes {need} to see motion")
