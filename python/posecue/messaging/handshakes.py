"""Says when a publisher turns a subscriber away, of which ZeroMQ itself says nothing."""

import logging

import zmq
from zmq.utils.monitor import recv_monitor_message

from posecue.errors import EndpointError

_FAILURES = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)
# A publisher that is killed while it greets also fails a handshake, but not this often.
_FAILURES_BEFORE_WARNING = 3

_log = logging.getLogger(__name__)


class Handshakes:
    def __init__(self, watched: zmq.Socket[bytes], endpoint: str, has_key: bool) -> None:
        self.socket = watched.get_monitor_socket(_FAILURES | zmq.EVENT_HANDSHAKE_SUCCEEDED)
        self._watched, self._endpoint = watched, endpoint
        self._advice = "this key is not one of its own" if has_key else "it may need a key"
        self._failures = 0
        self._is_final = False

    def check(self) -> None:
        """Raises EndpointError after a refusal, since ZeroMQ then never connects again."""
        while self.socket.poll(0):
            event = recv_monitor_message(self.socket)["event"]
            self._failures = 0 if event == zmq.EVENT_HANDSHAKE_SUCCEEDED else self._failures + 1
            self._is_final = bool(self._failures) and event != zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
            if self._failures == _FAILURES_BEFORE_WARNING:
                _log.warning("%s keeps hanging up: %s", self._endpoint, self._advice)
        if self._is_final:
            raise EndpointError(f"{self._endpoint} refuses this subscriber: {self._advice}")

    def close(self) -> None:
        self._watched.disable_monitor()
        self.socket.close(linger=0)
