"""Thumbnails and footage of the newest events, kept in memory while the page is open."""

import asyncio
from collections import OrderedDict
from concurrent.futures import Executor
from typing import TypeVar

from posecue.arrays import Bytes
from posecue.events import Event
from posecue.web.viewing import View

_MOST_THUMBNAILS, _MOST_FOOTAGES = 500, 12
_THUMBNAIL_SIDE = 320
_MOST_UNPAINTED = 8
# The history that the detector judged reaches this far before an event's start.
_LEAD_SECONDS = 1.0

T = TypeVar("T")


class Keepsakes:
    """By the events' ids. Use it on the server's loop."""

    def __init__(self, painter: Executor) -> None:
        self.thumbnails: OrderedDict[str, asyncio.Future[bytes]] = OrderedDict()
        self.footages: OrderedDict[str, list[tuple[float, Bytes]]] = OrderedDict()
        self._painter = painter

    def note(self, event: Event, view: View) -> None:
        if event.type == "start" and (picture := view.thumbnail(event)) and not self._is_behind():
            painted = asyncio.wrap_future(self._painter.submit(picture.jpeg, _THUMBNAIL_SIDE))
            _keep(self.thumbnails, event.id, painted, _MOST_THUMBNAILS)
        elif event.type == "end" and (
            footage := view.footage(event.start - _LEAD_SECONDS, event.time + 1)
        ):
            _keep(self.footages, event.id, footage, _MOST_FOOTAGES)

    def _is_behind(self) -> bool:
        return sum(not painted.done() for painted in self.thumbnails.values()) >= _MOST_UNPAINTED


def _keep(kept: OrderedDict[str, T], key: str, value: T, most: int) -> None:
    kept[key] = value
    if len(kept) > most:
        kept.popitem(last=False)
