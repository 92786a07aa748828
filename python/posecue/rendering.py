"""Writes a copy of a video with its events drawn in."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from posecue.drawing import draw_events
from posecue.errors import UsageError, VideoError
from posecue.events import Event
from posecue.names import printable_path
from posecue.replay import Replay
from posecue.video import Frame, Image, VideoFile
from posecue.video.paths import StrPath, path_exists
from posecue.video.writing import write_video

_SUFFIXES = (".mp4", ".mkv", ".mov")
_MARK = "Rendered by posecue"


def check_destination(destination: Path, videos: Sequence[StrPath]) -> None:
    """Raises UsageError unless rendering to this path can work and would destroy no footage."""
    if len(videos) != 1:
        raise UsageError(f"--render needs exactly one video, not {len(videos)}")
    name, video = printable_path(destination), videos[0]
    if destination.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"the rendered video's name must end in one of {', '.join(_SUFFIXES)}")
    if not path_exists(destination.parent):
        raise UsageError(f"{name}: no such folder")
    if not path_exists(destination):
        return
    if path_exists(video) and destination.samefile(video):
        raise UsageError(f"{name} is the input; render to another file")
    if not _is_replaceable(destination):
        raise UsageError(f"{name} exists and posecue did not render it; choose another name")


def render(frames: Iterable[Frame], events: Iterable[Event], destination: Path) -> None:
    """Writes the frames with the events of a finished scan of them. Sound is not copied."""
    write_rendered(destination, _drawn(frames, Replay(events)))


def write_rendered(destination: Path, images: Iterable[tuple[float, Image]]) -> None:
    """Marks the video, so that a later rendering may replace it."""
    write_video(destination, images, comment=_MARK)


def _drawn(frames: Iterable[Frame], replay: Replay) -> Iterator[tuple[float, Image]]:
    for frame in frames:
        image = frame.bgr()
        draw_events(image, replay.at(frame.time))
        yield frame.time, image


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with suppress(VideoError), VideoFile(path) as video:
        return video.comment == _MARK
    return path.stat().st_size == 0
