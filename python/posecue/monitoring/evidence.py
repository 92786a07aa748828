"""Gives one camera's events their snapshots and clips."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from posecue.events import Event, Message
from posecue.monitoring.evidence_folder import WRITING_SECONDS, Writer
from posecue.video import Frame
from posecue.video.tape import Take, Tape

_SNAPSHOT_SIDE = 1920
# A start is what alarms wait for. Its snapshot, if late, is announced with the end.
_START_SECONDS = 0.5


class Keeper(Protocol):
    """An EvidenceFolder, or a way to one."""

    @property
    def error(self) -> str: ...

    def save(self, event: Event, suffix: str, write: Writer) -> Future[str | None]: ...


@dataclass(frozen=True)
class _Waiting:
    message: Message
    files: dict[str, Future[str | None]]  # by the field that names each
    deadline: float


class Evidence:
    """Holds messages back, in order, while their files are written. Detection never waits."""

    def __init__(self, folder: Keeper, snapshots: bool, tape: Tape | None) -> None:
        self._folder, self._wants_snapshots, self._tape = folder, snapshots, tape
        self._snapshots: dict[str, Future[str | None]] = {}
        self._takes: dict[str, Take] = {}
        self._waiting: deque[_Waiting] = deque()

    @property
    def error(self) -> str:
        return self._folder.error

    def add(self, message: Message, frame: Frame | None) -> None:
        """`frame` is the one that brought the message about."""
        files, patience = {}, 0.0
        if message.type == "start":
            files, patience = self._begin(message, frame), _START_SECONDS
        elif message.type == "end":
            files, patience = self._finish(message), WRITING_SECONDS
        self._waiting.append(_Waiting(message, files, time.monotonic() + patience))

    def ready(self) -> Iterator[Message]:
        while self._waiting and (
            all(file.done() for file in self._waiting[0].files.values())
            or time.monotonic() >= self._waiting[0].deadline
        ):
            yield _completed(self._waiting.popleft())

    def rest(self, seconds: float) -> Iterator[Message]:
        """All that is left, after waiting this long at most."""
        wait([file for waiting in self._waiting for file in waiting.files.values()], seconds)
        while self._waiting:
            yield _completed(self._waiting.popleft())

    def _begin(self, event: Event, frame: Frame | None) -> dict[str, Future[str | None]]:
        if self._tape:
            self._takes[event.id] = self._tape.begin(event.start)
        if not (self._wants_snapshots and frame):
            return {}
        saved = self._folder.save(event, ".jpg", partial(_write_snapshot, frame, event))
        return {"snapshot": self._snapshots.setdefault(event.id, saved)}

    def _finish(self, event: Event) -> dict[str, Future[str | None]]:
        files = {}
        if snapshot := self._snapshots.pop(event.id, None):
            files["snapshot"] = snapshot
        if take := self._takes.pop(event.id, None):
            take.stop()
            files["clip"] = self._folder.save(event, take.suffix, take.write)
        return files


def _completed(waiting: _Waiting) -> Message:
    paths = {name: file.result() for name, file in waiting.files.items() if file.done()}
    return replace(waiting.message, **paths)


def _write_snapshot(frame: Frame, event: Event, path: Path) -> None:
    from posecue.drawing import draw_events, to_jpeg

    draw_events(image := frame.bgr(_SNAPSHOT_SIDE), [event])
    path.write_bytes(to_jpeg(image))
