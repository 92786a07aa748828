"""Tells a live source's label over a sliding window as events."""

from collections import deque

import numpy as np
from msgspec.structs import replace

from posecue.clips.describing import is_gap
from posecue.clips.encoding import ByChannel, Encoder
from posecue.clips.model import ClipModel
from posecue.defaults import NO_ACTION
from posecue.detection.reports import Track
from posecue.events import Event, new_event_id
from posecue.video import Frame

_HOPS = 4  # a window is judged this often in its own length
_SHORTEST_SECONDS, _LONGEST_SECONDS = 1.0, 10.0
# A label must lead the open one by this much, so that a near tie does not flicker.
_LEAD = 0.1
_WHOLE_FRAME = (0.0, 0.0, 1.0, 1.0)


class Labeller:
    """Has one event open at most. Use one labeller for each source."""

    def __init__(self, model: ClipModel, source: str, seconds: float | None = None) -> None:
        """The window is `seconds` long, or else about as long as the model's training clips."""
        self._model, self._source = model, source
        seconds = seconds or min(max(model.seconds, _SHORTEST_SECONDS), _LONGEST_SECONDS)
        self._hop_seconds = seconds / _HOPS
        self._last: Frame | None
        self._start_afresh()

    def process(self, frame: Frame) -> list[Event]:
        """A pause or a jump ends what is open. The next label comes a whole window later."""
        events = self.finish() if is_gap(self._last, frame) else []
        if self._last is None:
            self._hop_start = frame.time
        self._last = frame
        for rows in self._describer.push(frame):
            self._encoder.add(rows)
        if frame.time - self._hop_start >= self._hop_seconds:
            self._hops.append((self._hop_start, self._encoder.take_sums()))
            self._hop_start = frame.time
            if len(self._hops) == _HOPS:
                events += self._judge(frame.time)
        return events

    def finish(self) -> list[Event]:
        """Ends the open event and forgets the frames so far. The labeller can be used again."""
        events = self._end()
        self._start_afresh()
        return events

    def _start_afresh(self) -> None:
        self._describer, self._encoder = self._model.describer(), Encoder(self._model.codebooks)
        self._hops: deque[tuple[float, ByChannel]] = deque(maxlen=_HOPS)
        self._hop_start = self._told_until = 0.0
        self._last = None
        self._label = NO_ACTION
        self._open: Event | None = None
        self._track = Track()

    def _judge(self, time: float) -> list[Event]:
        sums = {n: np.sum([hop[n] for _, hop in self._hops], axis=0) for n in self._model.codebooks}
        verdict = self._model.verdict(self._source, sums)
        scores, events = verdict.scores, []
        if scores[verdict.label] >= scores.get(self._label, -1) + _LEAD:
            events, self._label = self._end(), verdict.label
        if self._label == NO_ACTION:
            return events
        self._track.add((time, *_WHOLE_FRAME))
        self._open = self._event(time, scores[self._label])
        self._told_until = time
        return [*events, self._open]

    def _event(self, time: float, score: float) -> Event:
        if self._open:
            return replace(self._open, type="update", time=time, score=max(score, self._open.score))
        return Event(
            type="start",
            id=new_event_id(),
            source=self._source,
            action=self._label,
            score=score,
            start=max(self._hops[0][0], self._told_until),
            time=time,
            box=_WHOLE_FRAME,
            pose=0,
        )

    def _end(self) -> list[Event]:
        events = [replace(self._open, type="end", track=self._track.rows())] if self._open else []
        self._open, self._track = None, Track()
        return events
