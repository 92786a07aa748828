"""The page's requests that change a model or its clips."""

import asyncio
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec
from aiohttp import web

from posecue.errors import UsageError
from posecue.monitoring.camera import Camera
from posecue.names import printable_path
from posecue.teaching.false_events import keep_false_event
from posecue.teaching.requests import Request, Step
from posecue.teaching.workbook import Workbook
from posecue.web.history import History
from posecue.web.live import Live
from posecue.web.replies import body_of, reply

if TYPE_CHECKING:
    from posecue.teaching.teacher import Teacher


class _Teach(Request, frozen=True, kw_only=True):
    camera: str


class _Remove(msgspec.Struct):
    camera: str
    name: str


class _Mistake(msgspec.Struct):
    position: int


class Classroom:
    def __init__(self, cameras: Sequence[Camera], live: Live, history: History) -> None:
        self.lesson: dict[str, object] | None = None  # the last step, for a page that opens late
        self._cameras = {camera.name: camera for camera in cameras}
        self._live, self._history = live, history
        self._teacher: Teacher | None = None
        self.routes = [
            web.post("/api/teach", self._teach),
            web.post("/api/cancel", self._cancel),
            web.post("/api/remove", self._remove),
            web.post("/api/mistake", self._mistake),
        ]

    def close(self) -> None:
        if self._teacher:
            self._teacher.close()

    async def _ready_teacher(self) -> "Teacher":
        # Training's libraries take seconds to import, and much memory.
        module = await asyncio.to_thread(import_module, "posecue.teaching.teacher")
        self._teacher = self._teacher or module.Teacher(list(self._cameras.values()), self._tell)
        return self._teacher

    def _camera(self, name: str) -> Camera:
        if name not in self._cameras:
            raise UsageError("that camera is not being watched")
        return self._cameras[name]

    def _tell(self, camera: Camera, step: Step) -> None:
        news = {"type": "lesson", "source": camera.name, **msgspec.structs.asdict(step)}
        self.lesson = None if step.phase in ("done", "failed") else news
        self._live.announce(news)

    async def _teach(self, request: web.Request) -> web.Response:
        wanted, teacher = await body_of(request, _Teach), await self._ready_teacher()
        await asyncio.to_thread(teacher.begin, self._camera(wanted.camera), wanted)
        return reply()

    async def _cancel(self, request: web.Request) -> web.Response:
        await body_of(request, dict)
        (await self._ready_teacher()).cancel()
        return reply()

    async def _remove(self, request: web.Request) -> web.Response:
        wanted, teacher = await body_of(request, _Remove), await self._ready_teacher()
        await asyncio.to_thread(teacher.remove, self._camera(wanted.camera), wanted.name)
        return reply()

    async def _mistake(self, request: web.Request) -> web.Response:
        position = min(max((await body_of(request, _Mistake)).position, 0), 2**62)
        event = await self._history.event_at(position)
        workbook = Workbook(self._camera(event.source).plan.model_path)
        footage = self._live.keepsakes.footages.get(event.id, [])
        path = await asyncio.to_thread(keep_false_event, workbook, event, footage)
        return reply({"path": printable_path(path)})
