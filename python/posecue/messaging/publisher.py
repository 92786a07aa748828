"""Publishes events and statuses."""

import logging
import threading
from typing import Self

import zmq
from msgspec.structs import replace

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import EndpointError
from posecue.events import Event, Status, new_event_id, to_json
from posecue.messaging.endpoints import check_endpoint, is_ipv6, is_local
from posecue.messaging.positions import Positions
from posecue.messaging.topics import topic_of

# How long closing waits for the last messages to reach a slow subscriber.
_LINGER_MILLISECONDS = 500

_log = logging.getLogger(__name__)


class Publisher:
    """A PUB socket that many threads may use. A slow subscriber never holds it up."""

    def __init__(self, endpoint: str = DEFAULT_ENDPOINT) -> None:
        check_endpoint(endpoint)
        self._run = new_event_id()
        self._positions = Positions()
        self._lock = threading.Lock()
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.PUB)
        self._socket.setsockopt(zmq.IPV6, is_ipv6(endpoint))
        try:
            self._socket.bind(endpoint)
        except zmq.ZMQError as error:
            self.close()
            cause = zmq.strerror(error.errno or 0)
            raise EndpointError(f"cannot publish on {endpoint}: {cause}") from None
        self.endpoint = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)
        if not is_local(self.endpoint):
            _log.warning("anyone who can reach %s can read the events", self.endpoint)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def publish_event(self, event: Event) -> Event:
        """Sends the event, and returns it as it was sent, with its position."""
        with self._lock:
            event = self._positions.number(event)
            self._send(event)
        return event

    def publish_status(self, status: Status) -> None:
        """Sends the status, with this run's id and the newest position."""
        with self._lock:
            self._send(replace(status, run=self._run, position=self._positions.newest))

    def close(self) -> None:
        """Delivers what is still queued and frees the endpoint."""
        self._context.destroy(linger=_LINGER_MILLISECONDS)

    def _send(self, message: Event | Status) -> None:
        self._socket.send_multipart([topic_of(message), to_json(message)])
