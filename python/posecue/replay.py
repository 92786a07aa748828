"""Says what a finished scan saw at any moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import floor

import numpy as np
from msgspec.structs import replace

from posecue.events import Box, Event


class Replay:
    """Whole actions, from their first frame: a `start` event comes some frames after that."""

    def __init__(self, events: Iterable[Event]) -> None:
        by_id: defaultdict[str, list[Event]] = defaultdict(list)
        for event in events:
            by_id[event.id].append(event)
        # So that a frame costs no more in a long video.
        self._by_second: dict[int, list[list[Event]]] = {}
        for own in by_id.values():
            for second in range(floor(own[-1].start), floor(own[-1].time) + 1):
                self._by_second.setdefault(second, []).append(own)

    def at(self, time: float) -> list[Event]:
        """One event for each action under way, with its box and parts moved to this time."""
        return [
            _moved_to(time, events)
            for events in self._by_second.get(floor(time), ())
            if events[-1].start <= time <= events[-1].time
        ]


def _moved_to(time: float, events: list[Event]) -> Event:
    end = events[-1]
    track = np.array(end.track or [(end.time, *end.box)])
    x0, y0, x1, y1 = (float(np.interp(time, track[:, 0], edge)) for edge in track[:, 1:].T)
    # A track has no parts, so they come from the nearest message and move along with the box.
    later = bisect_left(events, time, key=lambda event: event.time)
    nearest = min(events[max(later - 1, 0) : later + 1], key=lambda event: abs(event.time - time))
    dx = (x0 + x1 - nearest.box[0] - nearest.box[2]) / 2
    dy = (y0 + y1 - nearest.box[1] - nearest.box[3]) / 2
    parts = {name: _shifted(part, dx, dy) for name, part in nearest.parts.items()}
    return replace(nearest, time=time, box=(x0, y0, x1, y1), parts=parts)


def _shifted(box: Box, dx: float, dy: float) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy
