"""Keeps the events of the files that a scan has finished, until the whole scan has."""

import hashlib
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from posecue.errors import cause_of
from posecue.events import Event
from posecue.execution.build import build_name
from posecue.execution.packing import packed
from posecue.model import Model

_KEPT_SECONDS = 90 * 86400
_DECODER = msgspec.json.Decoder(list[Event])

_log = logging.getLogger(__name__)


class Journal:
    """An entry for each file, named by all that decides its events. Losing one costs only time."""

    def __init__(self, model: Model, videos: Iterable[str]) -> None:
        self._folder = user_cache_path("posecue") / "scans"
        self._settings = build_name(), hashlib.sha256(packed(model)).hexdigest()
        # Named before they are read, so that a file that grows meanwhile is read again.
        self._names = [self._name_of(video) for video in videos]
        self._can_write = True
        self._remove_abandoned()
        # Read now, as another scan of the same files may clear them.
        self.finished: dict[int, bytes] = {}
        for index, name in enumerate(self._names):
            with suppress(OSError, msgspec.DecodeError):
                _DECODER.decode(entry := (self._folder / name).read_bytes() if name else b"")
                self.finished[index] = entry

    def events(self, index: int) -> list[Event]:
        return _DECODER.decode(self.finished[index])

    def keep(self, index: int, events: list[Event]) -> None:
        if not ((name := self._names[index]) and self._can_write):
            return
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(msgspec.json.encode(events))
        except OSError as error:
            self._can_write = False
            _log.warning("%s: %s; this scan could not resume", self._folder, cause_of(error))

    def clear(self) -> None:
        for name in filter(None, self._names):
            with suppress(OSError):
                (self._folder / name).unlink()

    def _name_of(self, video: str) -> str | None:
        with suppress(OSError, ValueError):
            if (path := Path(video)).is_file():
                status = path.stat()
                file = video, path.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns
                return hashlib.sha256(ascii((self._settings, file)).encode()).hexdigest()[:32]
        return None

    def _remove_abandoned(self) -> None:
        with suppress(OSError):
            for entry in self._folder.iterdir():
                if time.time() - entry.stat().st_mtime > _KEPT_SECONDS:
                    entry.unlink()
