"""Keeps the footage of a false event as a clip of no action."""

from collections.abc import Sequence
from pathlib import Path

from posecue.arrays import Bytes
from posecue.errors import PosecueError, cause_of
from posecue.events import Event
from posecue.teaching.workbook import NO_ACTION, Workbook
from posecue.video import read_file
from posecue.video.frame import GreyPicture
from posecue.video.paths import path_exists
from posecue.video.writing import write_video


def keep_false_event(
    workbook: Workbook, event: Event, footage: Sequence[tuple[float, Bytes]]
) -> Path:
    """From the footage or, with none, from the event's clip. An event is kept only once."""
    if footage:
        images = ((time - footage[0][0], GreyPicture(grey).bgr()) for time, grey in footage)
    elif event.clip and path_exists(event.clip):
        images = ((frame.time, frame.bgr(640)) for frame in read_file(event.clip))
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
