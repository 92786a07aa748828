"""Serves the live page."""

from collections.abc import Sequence
from pathlib import Path

from aiohttp import web

from posecue.log import EventLog
from posecue.monitoring.camera import Camera
from posecue.web.classroom import Classroom
from posecue.web.history import History
from posecue.web.live import Live
from posecue.web.replies import reply
from posecue.web.vitals import Vitals

_FILES = Path(__file__).with_name("static")


def add_page(
    app: web.Application, cameras: Sequence[Camera], log: EventLog, vitals: Vitals, hint: str
) -> Live:
    """Returns the outlet that feeds it."""
    live = Live(cameras)
    history = History(log, live.keepsakes)
    classroom = Classroom(cameras, live, history)

    async def index(request: web.Request) -> web.FileResponse:
        return web.FileResponse(_FILES / "index.html")

    async def setup(request: web.Request) -> web.Response:
        described = [{**_described(c), "status": vitals.statuses[c.name]} for c in cameras]
        return reply({"cameras": described, "hint": hint, "lesson": classroom.lesson})

    async def end_lesson(app: web.Application) -> None:
        classroom.close()

    app.add_routes(
        [web.get("/", index), web.static("/static", _FILES), web.get("/api/setup", setup)]
    )
    app.add_routes([web.get("/api/live", live.serve), *history.routes, *classroom.routes])
    app.on_startup.append(live.start)
    app.on_shutdown.extend([end_lesson, live.stop])
    return live


def _described(camera: Camera) -> dict[str, object]:
    plan = camera.plan
    return {
        "name": camera.name,
        "actions": plan.actions,
        "taught": [action.name for action in plan.model.actions if action.likeness],
        "zones": {name: zone.corners.tolist() for name, zone in plan.rules.zones.items()},
        "ignored": [area.corners.tolist() for area in plan.rules.ignored],
    }
