"""Finds video files, and copes with whatever their names hold."""

import os
from collections.abc import Callable, Iterator

from posecue.errors import VideoError
from posecue.names import printable_path

StrPath = str | os.PathLike[str]

VIDEO_SUFFIXES = (
    *(".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".m2ts", ".m4v", ".mjpeg"),
    *(".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"),
)


def find_videos(path: StrPath, on_error: Callable[[VideoError], None]) -> list[str]:
    """The videos under a folder, in order and leaving out hidden ones; else the path itself."""
    if not os.path.isdir(path):  # noqa: PTH112 (pathlib takes "" for the current folder)
        return [os.fspath(path)]
    videos = list(_videos_under(path, on_error))
    if not videos:
        on_error(VideoError(f"{printable_path(path)}: no video files in this folder"))
    return videos


def _videos_under(top: StrPath, on_error: Callable[[VideoError], None]) -> Iterator[str]:
    def report(error: OSError) -> None:
        on_error(VideoError(f"{printable_path(error.filename)}: {error.strerror}"))

    for folder, subfolders, names in os.walk(top, onerror=report):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(VIDEO_SUFFIXES) and not name.startswith("."):
                yield os.path.join(folder, name)  # noqa: PTH118 (keeps the folder as given)


def path_exists(path: StrPath) -> bool:
    """Unlike Path.exists, never raises, not even for text that is too long to be a path."""
    return os.access(path, os.F_OK)


def ffmpeg_path(path: StrPath) -> str:
    """The path in a form in which FFmpeg does not take "12:30.mp4" for a protocol."""
    return f"file:{os.fspath(path)}"
