"""Puts an inbox's questions to the publisher."""

import logging
import time
from collections.abc import Callable

import msgspec
import zmq

from posecue.messaging.endpoints import beside
from posecue.messaging.inbox import Inbox
from posecue.messaging.recovery import Answer

ANSWER_SECONDS = 5.0
# How long a doubt may delay messages, where no event is known to be missing.
_DOUBT_SECONDS = 1.5
# Live events matter more than a gap that a publisher who is alive does not fill.
_MOST_IGNORED = 2

_log = logging.getLogger(__name__)


class Asker:
    """One question at a time, each on a socket of its own, so that no answer can be a stale one."""

    def __init__(
        self, inbox: Inbox, endpoint: str, connect: Callable[[int, str], zmq.Socket[bytes]]
    ) -> None:
        self.socket: zmq.Socket[bytes] | None = None
        self._inbox, self._endpoint, self._connect = inbox, endpoint, connect
        self._run = ""
        self._doubted_at: float | None = None
        self._asked_at = self._heard_at = 0.0
        self._ignored = 0

    def note_life(self) -> None:
        self._heard_at = time.monotonic()

    def work(self) -> bool:
        """Call it when the inbox gives nothing. Returns whether the inbox may now have more."""
        has_more = self._ask() or self._drop_old_doubt()
        if has_more or not self._inbox.is_only_in_doubt:
            self._doubted_at = None
        return has_more

    def _drop_old_doubt(self) -> bool:
        now = time.monotonic()
        self._doubted_at = self._doubted_at or now
        is_old = now >= max(self._doubted_at, self._asked_at) + _DOUBT_SECONDS
        if not (is_old and self._inbox.is_only_in_doubt):
            return False
        self.close()
        self._inbox.skip_gap()
        return True

    def _ask(self) -> bool:
        need = self._inbox.need()
        if need is None or need.run != self._run:
            self.close()
            self._ignored = 0
        if need is None:
            return False
        # The publisher's own name for its host, such as 0.0.0.0, may mean nothing here.
        endpoint = beside(self._endpoint, need.endpoint.rpartition(":")[2])
        if self.socket is None:
            self.socket = self._connect(zmq.DEALER, endpoint)
            self.socket.send(msgspec.json.encode(need.question))
            self._run, self._asked_at = need.run, time.monotonic()
        if self.socket.poll(0) and self._take(self.socket.recv_multipart()[-1]):
            self._ignored = 0
        elif (now := time.monotonic()) < self._asked_at + ANSWER_SECONDS:
            return False
        elif self._heard_at > now - ANSWER_SECONDS / 2:
            self._ignored += 1
        self.close()
        if self._ignored >= _MOST_IGNORED:
            _log.warning("missed events cannot be fetched from %s; going on without them", endpoint)
            self._ignored = 0
            self._inbox.skip_gap()
        return True

    def close(self) -> None:
        if self.socket is not None:
            self.socket.close()
            self.socket = None

    def _take(self, body: bytes) -> bool:
        try:
            answer = msgspec.json.decode(body, type=Answer)
            if answer.run == self._run:
                self._inbox.take_answer(answer)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return False
        return answer.run == self._run
