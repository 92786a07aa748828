"""The page's view of the event log, and of the events' pictures."""

import asyncio
from itertools import islice
from pathlib import Path
from typing import Annotated

import msgspec
from aiohttp import web

from posecue.errors import LogError, cause_of
from posecue.events import Event
from posecue.log import EventLog, Query
from posecue.log.store import FAILURES
from posecue.web.keepsakes import Keepsakes
from posecue.web.replies import reply

_PAGE_EVENTS = 60
_POSITION = r"{position:\d{1,15}}"


class _Search(msgspec.Struct):
    text: Annotated[str, msgspec.Meta(max_length=200)] = ""
    until: float | None = None
    before: Annotated[int, msgspec.Meta(ge=0, lt=2**62)] | None = None


class History:
    """Files are found through the log, never by a path in a request."""

    def __init__(self, log: EventLog, keepsakes: Keepsakes) -> None:
        self._log, self._keepsakes = log, keepsakes
        self.routes = [
            web.get("/api/events", self._search),
            web.get(f"/api/events/{_POSITION}/snapshot", self._snapshot),
            web.get(f"/api/events/{_POSITION}/clip", self._clip),
        ]

    async def event_at(self, position: int) -> Event:
        rows = await asyncio.to_thread(self._log.between, position - 1, position, 1)
        if not rows:
            raise web.HTTPNotFound
        return msgspec.json.decode(rows[0][1], type=Event)

    async def _search(self, request: web.Request) -> web.Response:
        wanted = msgspec.convert(dict(request.query), _Search, strict=False)
        words = wanted.text.split()
        query = Query(words=words, until=wanted.until, before=wanted.before, newest_first=True)
        try:
            events = await asyncio.to_thread(
                lambda: list(islice(self._log.search(query), _PAGE_EVENTS))
            )
        except FAILURES as error:
            raise LogError(f"the log cannot be read: {cause_of(error)}") from None
        ids = {event.id for event in events}
        return reply(
            {
                "events": events,
                "more": len(events) == _PAGE_EVENTS,
                "thumbnails": ids & self._keepsakes.thumbnails.keys(),
                "footages": ids & self._keepsakes.footages.keys(),
            }
        )

    async def _snapshot(self, request: web.Request) -> web.StreamResponse:
        event = await self.event_at(int(request.match_info["position"]))
        if event.snapshot and Path(event.snapshot).exists():
            return web.FileResponse(event.snapshot)
        if painted := self._keepsakes.thumbnails.get(event.id):
            return web.Response(body=await asyncio.shield(painted), content_type="image/jpeg")
        raise web.HTTPNotFound

    async def _clip(self, request: web.Request) -> web.FileResponse:
        if clip := (await self.event_at(int(request.match_info["position"]))).clip:
            return web.FileResponse(clip)
        raise web.HTTPNotFound
