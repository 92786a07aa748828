"""The page's WebSocket: messages as they happen, and each picture when it is asked for."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from typing import Annotated

import msgspec
from aiohttp import WSMsgType, web

from posecue.events import Event, Message
from posecue.monitoring.camera import Camera
from posecue.web.keepsakes import Keepsakes
from posecue.web.viewing import Picture, View

_MOST_UNSENT = 2000
_HEARTBEAT_SECONDS = 20


class _Wish(msgspec.Struct):
    camera: Annotated[int, msgspec.Meta(ge=0)]
    side: Annotated[int, msgspec.Meta(ge=16, le=1280)]
    motion: bool


class Live:
    """An outlet. One thread paints for all viewers, so together they take one core at most."""

    def __init__(self, cameras: Sequence[Camera]) -> None:
        self._cameras = cameras
        self._painter = ThreadPoolExecutor(1, "paint")
        self.keepsakes = Keepsakes(self._painter)
        self._queues: dict[asyncio.Queue[bytes], web.Request] = {}
        self._views: dict[str, View] = {}

    async def start(self, app: web.Application) -> None:
        self._loop = asyncio.get_running_loop()
        self._views = {camera.name: View(camera) for camera in self._cameras}

    async def stop(self, app: web.Application) -> None:
        for request in self._queues.values():
            _hang_up(request)
        self._painter.shutdown(wait=False, cancel_futures=True)

    def __call__(self, message: Message) -> None:
        if message.type != "update":
            self.announce(message)

    def announce(self, message: object) -> None:
        """Any thread may call it."""
        if self._queues:
            self._loop.call_soon_threadsafe(self._broadcast, message)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=256
        )
        await socket.prepare(request)
        queue: asyncio.Queue[bytes] = asyncio.Queue(_MOST_UNSENT)
        with ExitStack() as stack, suppress(msgspec.DecodeError, IndexError):
            self._queues[queue] = request
            stack.callback(self._queues.pop, queue)
            for view in self._views.values():
                stack.enter_context(view)
            wishes = [asyncio.Queue[_Wish](1) for _ in self._views]
            senders = [_send_messages(socket, queue)]
            senders += map(partial(self._send_pictures, socket), self._views.values(), wishes)
            for sender in senders:
                stack.callback((task := asyncio.create_task(sender)).cancel)
                # A sender that fails is logged by asyncio, and the page connects again.
                task.add_done_callback(lambda task: None if task.cancelled() else _hang_up(request))
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    wish = msgspec.json.decode(message.data, type=_Wish)
                    with suppress(asyncio.QueueFull):
                        wishes[wish.camera].put_nowait(wish)
        return socket

    async def _send_pictures(
        self, socket: web.WebSocketResponse, view: View, wishes: asyncio.Queue[_Wish]
    ) -> None:
        picture: Picture | None = None
        with suppress(ConnectionError):
            while wish := await wishes.get():
                picture = await view.picture_after(picture)
                jpeg = await self._loop.run_in_executor(
                    self._painter, picture.jpeg, wish.side, wish.motion
                )
                await socket.send_bytes(wish.camera.to_bytes(2) + jpeg)

    def _broadcast(self, message: object) -> None:
        if isinstance(message, Event) and (view := self._views.get(message.source)):
            self.keepsakes.note(message, view)
        body = msgspec.json.encode(message)
        for queue, request in self._queues.items():
            if queue.full():
                _hang_up(request)  # The page connects again, and reads the log.
            else:
                queue.put_nowait(body)


async def _send_messages(socket: web.WebSocketResponse, queue: asyncio.Queue[bytes]) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_frame(await queue.get(), WSMsgType.TEXT)


def _hang_up(request: web.Request) -> None:
    if request.transport:
        request.transport.abort()
