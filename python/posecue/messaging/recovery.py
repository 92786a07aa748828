"""Answers subscribers who ask for the events that they missed."""

import threading
import time
from typing import Annotated

import msgspec
import zmq

from posecue.log import EventLog
from posecue.log.store import FAILURES

_MOST_EVENTS = 100
_POLL_MILLISECONDS = 100

POSITION_LIMIT = 2**62
_Position = Annotated[int, msgspec.Meta(ge=0, lt=POSITION_LIMIT)]


class Question(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Says where to go on from, by the first of these ways that the log can follow."""

    run: str = ""
    after: _Position | None = None  # the last position seen, in that run if one is named
    since: float | None = None  # a Unix time
    seconds_ago: float = 0.0  # needs no agreement between two machines' clocks
    until: _Position | None = None


class Answer(msgspec.Struct, frozen=True, kw_only=True):
    run: str
    events: list[msgspec.Raw]
    position: int  # how far the answer goes: the next question's `after`
    newest: int
    lost: int  # events in that range that the log no longer has


def answer(log: EventLog, question: Question) -> Answer:
    newest = log.newest
    last = newest if question.until is None else min(question.until, newest)
    after = None if question.after is None else log.position_after(question.run, question.after)
    if after is None:
        since = time.time() - question.seconds_ago if question.since is None else question.since
        after = min(log.position_before(since), last)
    rows = log.between(after, last, _MOST_EVENTS)
    position = rows[-1][0] if len(rows) == _MOST_EVENTS else max(after, last)
    return Answer(
        run=log.run,
        events=[msgspec.Raw(body) for _, body in rows],
        position=position,
        newest=newest,
        lost=position - after - len(rows),
    )


class RecoveryServer:
    """Serves a bound ROUTER socket on a thread of its own, until it is closed."""

    def __init__(self, socket: zmq.Socket[bytes], log: EventLog) -> None:
        self._socket, self._log = socket, log
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="recovery", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _serve(self) -> None:
        while not self._closed.is_set():
            if self._socket.poll(_POLL_MILLISECONDS):
                *envelope, body = self._socket.recv_multipart()
                self._socket.send_multipart([*envelope, msgspec.json.encode(self._reply(body))])

    def _reply(self, body: bytes) -> Answer | dict[str, str]:
        try:
            return answer(self._log, msgspec.json.decode(body, type=Question))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            return {"error": f"not a question: {error}"}
        except FAILURES:
            return {"error": "the log cannot be read"}
