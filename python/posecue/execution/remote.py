"""What runs on a Dask worker. Other versions call `checked`, so it keeps its name and form."""

import logging
import os
import pickle
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from posecue.errors import ClusterError, PosecueError, WorkerFileError, cause_of
from posecue.execution.build import build_name
from posecue.execution.packing import packed
from posecue.execution.workers import one_blas_thread
from posecue.names import printable_path

_HEAD_BYTES = 1 << 16
_KEPT_JOBS = 4


def checked(build: str, call: bytes) -> object:
    """Makes the packed call. Given to another build, it answers with that build's name."""
    return pickle.loads(call)() if build == build_name() else build_name()


@dataclass(frozen=True)
class SharedFile:
    """Two machines may well have different recordings at one path."""

    path: Path
    checksum: int | None  # of its beginning, since it may still be growing

    @classmethod
    def seen_here(cls, path: Path) -> "SharedFile":
        try:
            return cls(path, _head_checksum(path))
        except OSError:
            return cls(path, None)

    def check(self, worker: str) -> None:
        name = printable_path(self.path)
        try:
            is_same = _head_checksum(self.path) == self.checksum
        except OSError as error:
            raise WorkerFileError(
                f"{name}: {worker} cannot read it: {cause_of(error)}; "
                "workers need it at the same path"
            ) from None
        if not is_same:
            raise WorkerFileError(f"{name}: {worker} has another file at that path")


def shares_cache(marker: Path | None) -> bool:
    """`marker` is a file that the training has just made in its cache, if it has one."""
    return marker is None or (os.access(marker, os.F_OK) and os.access(marker.parent, os.W_OK))


def unshared_cache(marker: Path, worker: str) -> ClusterError:
    return ClusterError(
        f"{printable_path(marker.parent)}: {worker} does not share this cache; "
        "give --cache a folder that all workers can write to"
    )


@dataclass(frozen=True, repr=False)
class Task:
    """One item of a job. Most tasks leave the job out, as their worker has met it before."""

    job_id: str
    job: bytes | None
    item: Any
    reads: SharedFile | None
    cache_marker: Path | None

    def __call__(self) -> bytes | None:
        """The packed result and the warnings that were logged; None if the job is not known."""
        slot = _slot_of(self.job_id)
        if not slot and self.job:
            slot.append(pickle.loads(self.job))
            one_blas_thread()  # For good, and only now that the job has loaded its libraries.
        if not slot:
            return None
        with _warnings() as warnings:
            return packed((self._outcome(slot[0]), warnings))

    def _outcome(self, job: Callable[[Any], object]) -> object:
        """An error that the user can mend is returned, or the worker would log it as a crash."""
        if self.cache_marker and not shares_cache(self.cache_marker):
            return unshared_cache(self.cache_marker, this_worker())
        try:
            if self.reads:
                self.reads.check(this_worker())
            return job(self.item)
        except PosecueError as error:
            return error
        except OSError as error:
            place = printable_path(error.filename or "a file")
            return ClusterError(f"{this_worker()} cannot use {place}: {cause_of(error)}")


def this_worker() -> str:
    from distributed import get_worker

    return f"worker {get_worker().address}"


@lru_cache(_KEPT_JOBS)
def _slot_of(job_id: str) -> list[Callable[[Any], object]]:
    return []


def _head_checksum(path: Path) -> int:
    with path.open("rb") as file:
        return zlib.crc32(file.read(_HEAD_BYTES))


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Those of this thread."""
    warnings, thread = list[str](), threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                warnings.append(record.getMessage())

    (logger := logging.getLogger("posecue")).addHandler(collector := Collector(logging.WARNING))
    try:
        yield warnings
    finally:
        logger.removeHandler(collector)
