"""Tells a data set's format and reads it."""

from pathlib import Path

from posecue.datasets.checking import checked_dataset
from posecue.datasets.documents import read_json, typed
from posecue.datasets.files import files_under, is_video
from posecue.datasets.folders import read_folders
from posecue.datasets.labels import Dataset
from posecue.datasets.manifest import read_listed
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.schema import FILE_NAME, Manifest
from posecue.video.paths import StrPath, path_exists


def read_dataset(path: StrPath) -> Dataset:
    """Reads and checks a folder or an annotation file. A DataError lists every problem."""
    if not path_exists(path):
        raise DataError(f"{path}: no such file or folder")
    path, problems = Path(path), Problems()
    file = path / FILE_NAME if path.is_dir() else path
    manifest: Manifest[object] = Manifest()
    if file.exists():
        with problems.at(file):
            manifest = typed(read_json(file), Manifest[object])
        problems.raise_any()
    if manifest.videos is not None:
        drafts = read_listed(file, manifest.videos, problems)
    else:
        clips = list(filter(is_video, files_under(file.parent, problems)))
        drafts = read_folders(file.parent, clips, manifest, problems)
    return checked_dataset(path, drafts, manifest, problems)
