"""Receives the events of a running `posecue watch`."""

import logging
import time
from collections.abc import AsyncIterator, Iterable
from typing import Generic, Literal, Self, TypeVar, cast, overload

import msgspec
import zmq
import zmq.asyncio

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import UsageError
from posecue.events import Event, Status
from posecue.messaging import topics
from posecue.messaging.endpoints import check_endpoint, is_ipv6

Message = TypeVar("Message", bound=Event | Status)
Names = str | Iterable[str] | None

_log = logging.getLogger(__name__)


class Subscription(Generic[Message]):
    """An endless supply of messages, for `for` or `async for`. Made by `subscribe`."""

    def __init__(self, endpoint: str, sources: Names, actions: Names, statuses: bool) -> None:
        check_endpoint(endpoint)
        self._actions = _name_set(actions)
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.SUB)
        self._socket.setsockopt(zmq.LINGER, 0)
        self._socket.setsockopt(zmq.IPV6, is_ipv6(endpoint))
        for source_level in [topics.level(source) for source in _name_set(sources)] or [b""]:
            self._socket.subscribe(topics.ACTIONS + source_level)
            if statuses:
                self._socket.subscribe(topics.STATUSES + source_level)
        try:
            self._socket.connect(endpoint)
        except zmq.ZMQError as error:
            self.close()
            cause = zmq.strerror(error.errno or 0)
            raise UsageError(f"cannot subscribe to {endpoint}: {cause}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Message:
        while (message := self._wanted(self._socket.recv_multipart())) is None:
            pass
        return message

    async def __aiter__(self) -> AsyncIterator[Message]:
        poller = zmq.asyncio.Poller()
        poller.register(self._socket, zmq.POLLIN)
        while True:
            # Waiting takes nothing off the socket, so cancelling it loses no message.
            await poller.poll()
            if (message := self.receive(timeout=0)) is not None:
                yield message

    def receive(self, timeout: float) -> Message | None:
        """The next message, or None if none comes within this many seconds."""
        deadline = time.monotonic() + timeout
        while self._socket.poll(max(0, round(1000 * (deadline - time.monotonic())))):
            if (message := self._wanted(self._socket.recv_multipart())) is not None:
                return message
        return None

    def close(self) -> None:
        """Disconnects."""
        self._socket.close()

    def _wanted(self, frames: list[bytes]) -> Message | None:
        message: Event | Status
        try:
            if frames[0].startswith(topics.STATUSES):
                message = msgspec.json.decode(frames[-1], type=Status)
            else:
                message = msgspec.json.decode(frames[-1], type=Event)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            _log.warning("skipped a message that is not posecue's: %s", error)
            return None
        # The action follows the source in a topic, so no prefix selects it for all sources.
        if isinstance(message, Event) and self._actions and message.action not in self._actions:
            return None
        return cast(Message, message)


@overload
def subscribe(
    endpoint: str = ...,
    *,
    sources: Names = ...,
    actions: Names = ...,
    statuses: Literal[False] = ...,
) -> Subscription[Event]: ...
@overload
def subscribe(
    endpoint: str = ..., *, sources: Names = ..., actions: Names = ..., statuses: bool
) -> Subscription[Event | Status]: ...
def subscribe(
    endpoint: str = DEFAULT_ENDPOINT,
    *,
    sources: Names = None,
    actions: Names = None,
    statuses: bool = False,
) -> Subscription[Event] | Subscription[Event | Status]:
    """The events published at an endpoint from now on, and statuses too if asked for.

    `sources` and `actions` keep only those names. The publisher may start later, or restart.
    """
    return Subscription[Event | Status](endpoint, sources, actions, statuses)


def _name_set(names: Names) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names or ())
