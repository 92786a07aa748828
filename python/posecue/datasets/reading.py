"""Tells a data set's format and reads it."""

from collections.abc import Callable
from pathlib import Path

from posecue.datasets.checking import checked_dataset
from posecue.datasets.documents import read_json, typed
from posecue.datasets.drafts import DraftVideo
from posecue.datasets.exports import is_export, read_exports
from posecue.datasets.files import files_under, is_video
from posecue.datasets.folders import read_folders
from posecue.datasets.labels import Dataset
from posecue.datasets.manifest import read_listed
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.schema import FILE_NAME, Manifest, Settings
from posecue.datasets.video_index import home_of
from posecue.errors import VideoError
from posecue.video.paths import StrPath, path_exists


def read_dataset(
    path: StrPath, on_unreadable: Callable[[VideoError], None] | None = None
) -> Dataset:
    """Reads and checks a folder or an annotation file. A DataError lists every problem.

    With `on_unreadable`, a video that cannot be decoded goes there and is left out.
    """
    if not path_exists(path):
        raise DataError(f"{path}: no such file or folder")
    try:
        return _read(Path(path), Problems(on_unreadable))
    except OSError as error:
        raise DataError(f"{error.filename}: {error.strerror}") from None


def _read(path: Path, problems: Problems) -> Dataset:
    if not path.is_dir() and path.suffix.lower() not in (".json", ".xml"):
        raise DataError(f"{path}: give a folder or a .json or .xml file; unpack an archive first")
    if path.is_file() and (path.suffix.lower() == ".xml" or is_export(path)):
        top = home_of(path)
        manifest = _manifest(_manifest_in(top), problems)
        videos = list(filter(is_video, files_under(top, problems)))
        drafts = read_exports(top, [path], videos, manifest, problems)
        return checked_dataset(path, drafts, manifest, problems)
    top, file = (path, _manifest_in(path)) if path.is_dir() else (path.parent, path)
    manifest = _manifest(file, problems)
    if file and manifest.videos is not None:
        drafts = read_listed(file, manifest.videos, problems)
    else:
        drafts = _read_folder(top, manifest, problems)
    return checked_dataset(file or path, drafts, manifest, problems)


def _manifest_in(folder: Path) -> Path | None:
    return min((own for own in folder.iterdir() if own.name.lower() == FILE_NAME), default=None)


def _manifest(file: Path | None, problems: Problems) -> Manifest[object]:
    manifest: Manifest[object] = Manifest()
    if file:
        with problems.at(file):
            manifest = typed(read_json(file), Manifest[object])
    # Without the settings, all else might be misread.
    problems.raise_any()
    return manifest


def _read_folder(top: Path, settings: Settings, problems: Problems) -> list[DraftVideo]:
    files = list(files_under(top, problems))
    for file in files:
        if file.name.lower() == FILE_NAME and file.parent != top:
            problems.add(file, f"it would be passed over; give its path, or move it to {top}")
    videos = list(filter(is_video, files))
    exports = list(filter(is_export, files))
    if not exports:
        return read_folders(top, videos, settings, problems)
    drafts = read_exports(top, exports, videos, settings, problems)
    if not problems:
        for video in sorted(set(videos) - {draft.path for draft in drafts}):
            problems.add(video, "no export labels it; move it away, or to none/ if it shows none")
    return drafts
