"""Logs and publishes events and statuses."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import zmq
from msgspec.structs import replace

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import UsageError
from posecue.events import Message, Status, to_json
from posecue.log import EventLog
from posecue.messaging.endpoints import beside, bind, check_endpoint, is_local, new_socket
from posecue.messaging.keys import PublisherKeys
from posecue.messaging.recovery import RecoveryServer
from posecue.messaging.topics import topic_of

# How long closing waits for the last messages to reach a slow subscriber.
_LINGER_MILLISECONDS = 500
# Subscriptions and questions are short, and an asker waits for each answer.
_LONGEST_INCOMING_BYTES, _MOST_QUEUED_ANSWERS = 4096, 8


def check_publishing(endpoint: str, keys: Path | None, unprotected: bool) -> PublisherKeys | None:
    """Raises UsageError unless publishing there is safe, or known not to be."""
    check_endpoint(endpoint)
    if not (is_local(endpoint) or keys or unprotected):
        raise UsageError(
            f"anyone who can reach {endpoint} could read the events; "
            "give --keys (see `posecue keys`), or --unprotected to allow that"
        )
    return PublisherKeys(keys) if keys else None


class Publisher:
    """For one thread at a time. A slow subscriber never holds it up."""

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        log: EventLog | None = None,
        *,
        keys: Path | None = None,
        unprotected: bool = False,
        recovery_port: int = 0,
    ) -> None:
        """Without a log, recent events are kept in memory. Port 0 is any that is free."""
        self._keys = check_publishing(endpoint, keys, unprotected)
        with ExitStack() as stack:
            self.log = log or stack.enter_context(EventLog())
            self._context = zmq.Context()
            stack.callback(self._context.destroy, _LINGER_MILLISECONDS)
            if self._keys:
                stack.callback(_start_authenticator(self._context, self._keys))
            self._socket = self._new_socket(zmq.PUB)
            self.endpoint = bind(self._socket, endpoint)
            router = self._new_socket(zmq.ROUTER)
            router.sndhwm = _MOST_QUEUED_ANSWERS
            self._recovery = bind(router, beside(self.endpoint, recovery_port))
            stack.callback(RecoveryServer(router, self.log).close)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        """Delivers what is still queued and frees the endpoint."""
        self._resources.close()

    def publish(self, *messages: Message) -> list[Message]:
        """Logs the messages at one go, sends them, and returns them as they were sent."""
        sent = [self._completed(message) for message in self.log.record(messages)]
        for message in sent:
            self._socket.send_multipart([topic_of(message), to_json(message)])
        return sent

    def _completed(self, message: Message) -> Message:
        if isinstance(message, Status):
            return replace(message, recovery=self._recovery, log_error=self.log.error)
        return message

    def _new_socket(self, kind: int) -> zmq.Socket[bytes]:
        socket = new_socket(self._context, kind)
        socket.maxmsgsize = _LONGEST_INCOMING_BYTES
        if self._keys:
            self._keys.protect(socket)
        return socket


def _start_authenticator(
    context: zmq.Context[zmq.Socket[bytes]], keys: PublisherKeys
) -> Callable[[], None]:
    """Returns what stops it."""
    from zmq.auth.thread import ThreadAuthenticator

    authenticator = ThreadAuthenticator(context)
    authenticator.configure_curve_callback(credentials_provider=keys)
    authenticator.start()
    return authenticator.stop
