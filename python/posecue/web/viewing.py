"""What the live page shows of one camera. It does nothing unless someone is looking."""

import asyncio
from collections import deque
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.detection.people import LOOK_SECONDS
from posecue.drawing import draw_events, draw_flow, to_jpeg
from posecue.events import Event
from posecue.monitoring.camera import Camera, Glimpse
from posecue.video import Frame

# A box stays this long where its actor is not found in a frame.
_LINGERING_SECONDS = 0.4
_FOOTAGE_SECONDS = 10.0


@dataclass(frozen=True)
class Picture:
    frame: Frame
    events: list[Event]
    flow: Floats | None = None

    def jpeg(self, longest_side: int, with_flow: bool = False) -> bytes:
        image = self.frame.bgr(longest_side)
        # A small picture is enlarged here, or the browser would blur what is drawn on it.
        if (zoom := longest_side / max(image.shape)) > 1.2:
            image = np.asarray(cv2.resize(image, None, fx=zoom, fy=zoom), np.uint8)
        if with_flow and self.flow is not None:
            draw_flow(image, self.flow)
        draw_events(image, self.events)
        return to_jpeg(image, 80)


class View:
    """Pictures are a moment late, since the judge names actions only five times a second, and
    each must bear its own frame's boxes. Use it on the server's loop."""

    def __init__(self, camera: Camera) -> None:
        self.camera = camera
        self.newest: Picture | None = None
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._tap = ExitStack()
        self._viewers = 0
        self._waiting: deque[Glimpse] = deque()
        self._moments: deque[Event] = deque()
        self._footage: deque[tuple[float, Bytes]] = deque()

    def __enter__(self) -> Self:
        self._viewers += 1
        if self._viewers == 1:
            self._tap.enter_context(self.camera.tapped(self._hand_over))
        return self

    def __exit__(self, *exception: object) -> None:
        self._viewers -= 1
        if not self._viewers:
            self._tap.close()
            self.newest = None
            for kept in (self._waiting, self._moments, self._footage):
                kept.clear()

    async def picture_after(self, shown: Picture | None) -> Picture:
        """The newest, so that a slow viewer skips frames."""
        while self.newest is None or self.newest is shown:
            self._changed.clear()
            await self._changed.wait()
        return self.newest

    def thumbnail(self, event: Event) -> Picture | None:
        frames = [glimpse.frame for glimpse in self._waiting]
        nearest = min(frames, key=lambda frame: abs(frame.time - event.time), default=None)
        return None if nearest is None else Picture(nearest, [event])

    def footage(self, start: float, end: float) -> list[tuple[float, Bytes]]:
        """Grey frames as the detector saw them, from the last few seconds."""
        return [(time, picture) for time, picture in self._footage if start <= time <= end]

    def _hand_over(self, glimpse: Glimpse) -> None:
        self._loop.call_soon_threadsafe(self._take, glimpse)

    def _take(self, glimpse: Glimpse) -> None:
        if not self._viewers:
            return
        now = glimpse.frame.time
        self._waiting.append(glimpse)
        self._moments += glimpse.moments
        self._footage.append((now, glimpse.picture))
        while now - self._footage[0][0] > _FOOTAGE_SECONDS:
            self._footage.popleft()
        while now - self._waiting[0].frame.time >= LOOK_SECONDS:
            self.newest = self._picture(self._waiting.popleft())
            self._changed.set()

    def _picture(self, glimpse: Glimpse) -> Picture:
        time = glimpse.frame.time
        self._moments = deque(m for m in self._moments if time - m.time <= _LINGERING_SECONDS)
        latest = {moment.id: moment for moment in self._moments if moment.time <= time}
        return Picture(glimpse.frame, list(latest.values()), glimpse.flow)
