"""Lists a data set's files, without what operating systems leave among them."""

import os
from collections.abc import Iterator
from pathlib import Path

from posecue.datasets.problems import Problems
from posecue.video.paths import VIDEO_SUFFIXES

_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"}


def is_stray(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def files_under(top: Path, problems: Problems) -> Iterator[Path]:
    """In order. Links are followed, unless they lead back to a folder on the way there."""

    def report(error: OSError) -> None:
        problems.add(error.filename, error.strerror)

    for name, subfolders, names in os.walk(top, onerror=report, followlinks=True):
        folder = Path(name)
        above = {(top / own).resolve() for own in folder.relative_to(top).parents}
        if folder.resolve() in above:
            subfolders.clear()
            continue
        subfolders[:] = sorted(own for own in subfolders if not is_stray(own))
        yield from (folder / own for own in sorted(names) if not is_stray(own))
