"""Receives the events of a running `posecue watch`."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import ExitStack
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar, Unpack, cast, overload

import msgspec
import zmq
import zmq.asyncio

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import UsageError
from posecue.events import Event, Message, Status
from posecue.messaging import topics
from posecue.messaging.asking import Asker
from posecue.messaging.endpoints import check_endpoint, connect, new_socket
from posecue.messaging.handshakes import Handshakes
from posecue.messaging.inbox import Inbox
from posecue.messaging.keys import SubscriberKey
from posecue.messaging.recovery import POSITION_LIMIT

Wanted = TypeVar("Wanted", bound=Message)
Names = str | Iterable[str] | None

_WAITING_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.1, 3600.0

_log = logging.getLogger(__name__)


class Choices(TypedDict, total=False):
    sources: Names
    actions: Names
    since: float | datetime | None
    after: Event | int | None
    key: str | PathLike[str] | None


class Subscription(Generic[Wanted]):
    """An endless supply of messages, for `for` or `async for`. Made by `subscribe`."""

    def __init__(
        self,
        endpoint: str,
        statuses: bool,
        *,
        sources: Names = None,
        actions: Names = None,
        since: float | datetime | None = None,
        after: Event | int | None = None,
        key: str | PathLike[str] | None = None,
    ) -> None:
        check_endpoint(endpoint)
        self._statuses = statuses
        self._sources, self._actions = _name_set(sources), _name_set(actions)
        self._key = None if key is None else SubscriberKey(Path(key))
        self._inbox = _inbox(since, after)
        self._asker = Asker(self._inbox, endpoint, self._connected)
        with ExitStack() as stack:
            self._socket = stack.enter_context(self._new_socket(zmq.SUB))
            self._handshakes = Handshakes(self._socket, endpoint, has_key=key is not None)
            stack.callback(self._handshakes.close)
            stack.callback(self._asker.close)
            # Filtering happens here and not by topic: only then is a gap in positions a loss.
            self._socket.subscribe(topics.ACTIONS)
            self._socket.subscribe(topics.STATUSES)
            connect(self._socket, endpoint)
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Wanted:
        return cast(Wanted, self.receive(math.inf))

    async def __aiter__(self) -> AsyncIterator[Wanted]:
        while True:
            # Waiting takes nothing off the sockets, so cancelling it loses no message.
            await asyncio.sleep(0)
            if (message := self._next_wanted()) is not None:
                yield message
            else:
                await self._poll(zmq.asyncio.Poller(), math.inf)

    def receive(self, timeout: float) -> Wanted | None:
        """The next message, or None if none comes within this many seconds."""
        deadline = time.monotonic() + timeout
        while (message := self._next_wanted()) is None and time.monotonic() < deadline:
            self._poll(zmq.Poller(), deadline - time.monotonic())
        return message

    def close(self) -> None:
        """Disconnects."""
        self._resources.close()

    def _poll(self, poller: zmq.Poller, seconds: float) -> Any:
        for socket in filter(None, (self._socket, self._handshakes.socket, self._asker.socket)):
            poller.register(socket, zmq.POLLIN)
        longest = _WAITING_POLL_SECONDS if self._inbox.is_waiting else _LONGEST_POLL_SECONDS
        return poller.poll(math.ceil(1000 * min(max(seconds, 0), longest)))

    def _next_wanted(self) -> Wanted | None:
        while True:
            if (message := self._inbox.pop()) is not None:
                if self._is_wanted(message):
                    return cast(Wanted, message)
            elif not (self._take_live() or self._asker.work()):
                self._handshakes.check()
                return None

    def _take_live(self) -> bool:
        try:
            frames = self._socket.recv_multipart(zmq.NOBLOCK)
        except zmq.Again:
            return False
        self._asker.note_life()
        try:
            if frames[0].startswith(topics.STATUSES):
                self._inbox.take_live(msgspec.json.decode(frames[-1], type=Status))
            else:
                self._inbox.take_live(msgspec.json.decode(frames[-1], type=Event))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            _log.warning("skipped a message that is not posecue's: %s", error)
        return True

    def _is_wanted(self, message: Message) -> bool:
        if self._sources and message.source not in self._sources:
            return False
        if isinstance(message, Status):
            return self._statuses
        return not self._actions or message.action in self._actions

    def _new_socket(self, kind: int) -> zmq.Socket[bytes]:
        socket = new_socket(zmq.Context.instance(), kind)
        if self._key:
            self._key.protect(socket)
        return socket

    def _connected(self, kind: int, endpoint: str) -> zmq.Socket[bytes]:
        connect(socket := self._new_socket(kind), endpoint)
        return socket


@overload
def subscribe(
    endpoint: str = ..., *, statuses: Literal[False] = ..., **choices: Unpack[Choices]
) -> Subscription[Event]: ...
@overload
def subscribe(
    endpoint: str = ..., *, statuses: bool, **choices: Unpack[Choices]
) -> Subscription[Message]: ...
def subscribe(
    endpoint: str = DEFAULT_ENDPOINT, *, statuses: bool = False, **choices: Unpack[Choices]
) -> Subscription[Event] | Subscription[Message]:
    """The events published at an endpoint, and statuses too if asked for.

    Every start and end comes once and in order, though the reader stalls or the publisher restarts.
    `sources` and `actions` keep only those names. It begins now, or `since` a time, or `after` an
    event or position that was dealt with earlier. `key` is a file from `posecue keys`.
    """
    return Subscription[Message](endpoint, statuses, **choices)


def _inbox(since: float | datetime | None, after: Event | int | None) -> Inbox:
    if since is not None and after is not None:
        raise UsageError("begin either since a time or after a position, not both")
    position = after.position if isinstance(after, Event) else after
    if after is not None and not (isinstance(position, int) and 0 <= position < POSITION_LIMIT):
        raise UsageError("after must be a position, or a start or end event that was published")
    since = since.timestamp() if isinstance(since, datetime) else since
    if since is not None and not math.isfinite(since):
        raise UsageError("since must be a datetime or a Unix time")
    return Inbox(since, after)


def _name_set(names: Names) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names or ())
