"""Makes a worker's snapshots and clips, which `watch` then keeps in its one folder."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from posecue.errors import PosecueError, cause_of
from posecue.events import Event
from posecue.monitoring.cluster.exchange import Parcel
from posecue.monitoring.evidence_folder import MOST_WAITING, Writer


class Courier:
    """Stands in for the EvidenceFolder."""

    def __init__(self, send: Callable[[Parcel], None]) -> None:
        self.awaited: dict[int, Future[str | None]] = {}
        self._send, self._folder_error = send, ""
        self._numbers = count()
        self._maker = ThreadPoolExecutor(1, "evidence")

    @property
    def error(self) -> str:
        return "the worker does not keep up" if self._is_overloaded() else self._folder_error

    def save(self, event: Event, suffix: str, write: Writer) -> Future[str | None]:
        saved: Future[str | None] = Future()
        if self._is_overloaded():
            saved.set_result(None)
        else:
            self.awaited[number := next(self._numbers)] = saved
            self._maker.submit(
                lambda: self._send(Parcel(number, event, suffix, _content(suffix, write)))
            )
        return saved

    def hear(self, receipts: Mapping[int, str | None], folder_error: str) -> None:
        self._folder_error = folder_error
        for number, path in receipts.items():
            self.awaited.pop(number).set_result(path)

    def _is_overloaded(self) -> bool:
        return len(self.awaited) >= MOST_WAITING


def _content(suffix: str, write: Writer) -> bytes | PosecueError:
    try:
        with TemporaryDirectory(prefix="posecue-") as folder:
            write(path := Path(folder, f"draft{suffix}"))
            return path.read_bytes()
    except Exception as error:  # Whatever one file does, its event waits for an answer.
        return PosecueError(cause_of(error))
