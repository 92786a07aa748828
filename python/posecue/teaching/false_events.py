"""Keeps the footage of a false event as a clip of no action."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from posecue.arrays import Bytes
from posecue.defaults import NO_ACTION
from posecue.errors import PosecueError, cause_of
from posecue.events import Event
from posecue.teaching.workbook import Workbook
from posecue.video import Image, VideoFile
from posecue.video.frame import GreyPicture
from posecue.video.paths import path_exists
from posecue.video.writing import write_video

# A clip ends a second after its action, and the second before that is part of what was judged.
_AROUND_SECONDS = 2.0


def keep_false_event(
    workbook: Workbook, event: Event, footage: Sequence[tuple[float, Bytes]]
) -> Path:
    """From the footage or, with none, from the event's clip. An event is kept only once."""
    images: Iterator[tuple[float, Image]]
    if footage:
        images = ((time - footage[0][0], GreyPicture(grey).bgr()) for time, grey in footage)
    elif event.clip and path_exists(event.clip):
        images = _without_pre_roll(event.clip, event.time - event.start + _AROUND_SECONDS)
    else:
        raise PosecueError(
            "its footage is gone; only the newest events, or those with clips, are kept"
        )
    try:
        path = workbook.new_clip(NO_ACTION).with_stem(f"not-{event.id.lower()}")
    except OSError as error:
        raise PosecueError(f"{workbook.name}: cannot keep its clips: {cause_of(error)}") from None
    write_video(path, images)
    return path


def _without_pre_roll(clip: str, seconds: float) -> Iterator[tuple[float, Image]]:
    """The pre-roll may show the real action."""
    with VideoFile(clip) as video:
        start = max((video.seconds or 0) - seconds, 0)
        yield from ((frame.time - start, frame.bgr(640)) for frame in video if frame.time >= start)
