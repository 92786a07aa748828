"""Puts live messages and recovered events into one order, with no gap and nothing twice."""

import logging
import time
from collections import deque
from dataclasses import dataclass

import msgspec

from posecue.events import Event, Message, Status
from posecue.messaging.recovery import Answer, Question

# Live messages that wait behind a gap. Those pushed out become part of the gap.
_MOST_HELD = 10_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Need:
    """A question, and the run and endpoint to put it to."""

    run: str
    endpoint: str
    question: Question


class Inbox:
    """Has no sockets: its owner asks what it needs, and hands in the answers."""

    def __init__(self, since: float | None = None, after: Event | int | None = None) -> None:
        self._made = time.monotonic()
        # How far the reader has come.
        self._run, self._time = "", since
        self._position = after.position if isinstance(after, Event) else after
        if isinstance(after, Event):
            self._run, self._time = after.run, after.time
        self._held: deque[Message] = deque(maxlen=_MOST_HELD)
        self._ready: deque[Message] = deque()
        self._newest_status: Status | None = None

    def take_live(self, message: Message) -> None:
        self._held.append(message)
        if isinstance(message, Status):
            self._newest_status = message

    def take_answer(self, answer: Answer) -> None:
        if not self._run and (self._position or 0) > answer.newest:
            _log.warning("the publisher's log ends at position %d; beginning there", answer.newest)
        if answer.lost:
            _log.warning("%d missed events are no longer in the publisher's log", answer.lost)
        for body in answer.events:
            self._release(msgspec.json.decode(body, type=Event))
        self._move_to(answer.run, answer.position)

    def skip_gap(self) -> None:
        """Goes on without what is missing."""
        self._move_to(self._held[0].run, _position_before(self._held[0]))

    def pop(self) -> Message | None:
        """The next message, unless none has come or one before it is missing."""
        while not self._ready and self._held and self._advance():
            pass
        return self._ready.popleft() if self._ready else None

    @property
    def is_waiting(self) -> bool:
        """After `pop` gave nothing: whether messages are being held back."""
        return bool(self._held)

    @property
    def is_only_in_doubt(self) -> bool:
        """Whether it waits just because something may have been missed while connecting."""
        return bool(self._held) and not self._lacks_events_before(self._held[0])

    def need(self) -> Need | None:
        """After `pop` gave nothing: what to ask, if anything can be."""
        status = self._newest_status
        if not (self._held and status and status.run == self._held[0].run):
            return None
        question = Question(
            run=self._run,
            after=self._position,
            since=self._time,
            seconds_ago=time.monotonic() - self._made,
            # So that recovered events never overtake live ones.
            until=_position_before(self._held[0]),
        )
        return Need(status.run, status.recovery, question)

    def _advance(self) -> bool:
        """Deals with the oldest held message, if it can."""
        head = self._held[0]
        if head.position is None or not head.run:
            if not self._owes_the_past():
                self._ready.append(head)
        elif head.run == self._run and not self._lacks_events_before(head):
            if isinstance(head, Status) or head.position > (self._position or 0):
                self._release(head)
        elif self._cannot_learn_more(head):
            self.skip_gap()
            return True
        elif head.run == self._held[-1].run:
            return False
        # Otherwise its run is over, and the log will give it again with what came before it.
        self._held.popleft()
        return True

    def _cannot_learn_more(self, head: Message) -> bool:
        if not _position_before(head):
            return True
        if self._lacks_events_before(head):
            # A publisher that has come less far than this message has another log.
            newest = self._held[-1]
            return isinstance(newest, Status) and newest.position < _position_before(head)
        return head.run != self._held[-1].run

    def _owes_the_past(self) -> bool:
        return self._position is None and self._time is not None

    def _lacks_events_before(self, message: Message) -> bool:
        if self._position is None:
            return self._owes_the_past()
        return self._position < _position_before(message)

    def _release(self, message: Message) -> None:
        self._ready.append(message)
        self._position, self._time = max(self._position or 0, message.position or 0), message.time

    def _move_to(self, run: str, position: int) -> None:
        self._run, self._position = run, position


def _position_before(message: Message) -> int:
    """The newest position that was given out before this message."""
    return max((message.position or 0) - isinstance(message, Event), 0)
