"""The folder in which a training keeps its work."""

import fcntl
import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from posecue.datasets import Dataset
from posecue.errors import PosecueError


@contextmanager
def cache_folder(dataset: Dataset, cache: Path | None, prefix: str = "") -> Iterator[Path]:
    """`cache`, locked; or else a folder in the user's cache, which is deleted on success."""
    paths = ascii([video.path.resolve() for video in dataset.videos]).encode()
    name = prefix + hashlib.sha256(paths).hexdigest()[:16]
    folder = cache or user_cache_path("posecue") / name
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield folder
    except BlockingIOError:
        raise PosecueError(
            f"{folder}: another training is using it; wait, or give another cache"
        ) from None
    except OSError as error:
        raise PosecueError(f"{folder}: cannot keep the cache there: {error.strerror}") from None
    if cache is None:
        shutil.rmtree(folder)
