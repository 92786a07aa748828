"""The messages that posecue emits. Fields may be added to them, never changed."""

import secrets
import time
from typing import Literal

import msgspec

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright frame."""

TrackRow = tuple[float, float, float, float, float]
"""A time, then the box at that time."""

State = Literal["connecting", "online", "offline"]


class Event(msgspec.Struct, kw_only=True, frozen=True):
    """One step in the life of one action by one person."""

    v: int = 1
    # Numbers a publisher's start and end events from 1. None on updates and before publishing.
    position: int | None = None
    type: Literal["start", "update", "end"]
    id: str
    source: str
    action: str
    score: float
    start: float
    time: float
    box: Box
    pose: int
    parts: dict[str, Box] = {}
    track: list[TrackRow] = []


class Status(msgspec.Struct, kw_only=True, frozen=True):
    """A camera's health, sent on every change and once a second."""

    v: int = 1
    type: Literal["status"] = "status"
    source: str
    time: float
    state: State
    reason: str = ""
    input_fps: float = 0.0
    processed_fps: float = 0.0
    dropped: int = 0
    open_ids: list[str] = []
    # The publisher fills in these two.
    run: str = ""
    position: int = 0


def to_json(message: Event | Status) -> bytes:
    """The message as one line of JSON, without the line break."""
    return msgspec.json.encode(message)


_CROCKFORD_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_event_id() -> str:
    """A ULID: 26 characters that are unique and sort by the millisecond of their making."""
    number = (time.time_ns() // 1_000_000) << 80 | secrets.randbits(80)
    return "".join(_CROCKFORD_DIGITS[number >> shift & 31] for shift in range(125, -1, -5))
