"""Holds a worker's news until `watch` asks for it."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from posecue.monitoring.camera import Glimpse
from posecue.monitoring.cluster.exchange import News, Parcel
from posecue.video.frame import Picture

_MOST_PARCEL_BYTES, _MOST_GLIMPSES = 16 << 20, 64

_log = logging.getLogger(__name__)


class Outbox:
    """Cameras hold this and not their Host. A cycle would keep their memory long after they end."""

    def __init__(self) -> None:
        self._news: deque[News] = deque()
        self._glimpses: deque[tuple[str, Glimpse]] = deque(maxlen=_MOST_GLIMPSES)
        self._is_urgent = threading.Event()

    def tell(self, news: News) -> None:
        self._news.append(news)
        if getattr(news, "type", None) not in ("status", "update"):
            self._is_urgent.set()

    def show(self, name: str, glimpse: Glimpse) -> None:
        self._glimpses.append((name, glimpse))
        self._is_urgent.set()

    def take(self, seconds: float) -> list[News]:
        """Waits this long, unless something is urgent."""
        self._is_urgent.wait(seconds)
        self._is_urgent.clear()
        return [*self._take_news(), *self._take_glimpses()]

    def _take_news(self) -> Iterator[News]:
        """Not so many clips at once that the answer could be taken for silence."""
        size = 0
        while self._news and size < _MOST_PARCEL_BYTES:
            yield (news := self._news.popleft())
            if isinstance(news, Parcel) and isinstance(news.content, bytes):
                size += len(news.content)

    def _take_glimpses(self) -> Iterator[tuple[str, Glimpse]]:
        if not (self._glimpses and (shrink := _shrinker())):
            return
        for _ in range(len(self._glimpses)):
            name, glimpse = self._glimpses.popleft()
            frame = replace(glimpse.frame, picture=shrink(glimpse.frame.picture))
            yield name, replace(glimpse, frame=frame)


@cache
def _shrinker() -> Callable[[Picture], Picture] | None:
    try:
        from posecue.monitoring.cluster.jpeg_picture import JpegPicture
    except ImportError as error:
        _log.warning("this worker sends no pictures, as it lacks OpenCV (%s)", error)
        return None
    return JpegPicture.of
