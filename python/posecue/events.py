"""The messages that posecue emits. Fields may be added to them, never changed."""

import secrets
import time
from typing import Any, Literal

import msgspec

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright frame."""

TrackRow = tuple[float, float, float, float, float]
"""A time, then the box at that time."""

Outlook = Literal["steady", "moving", "turned", "covered"]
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
    zones: list[str] = []
    # Paths on the watching machine, given only once the file is whole.
    snapshot: str | None = None
    clip: str | None = None
    # On an end that was written later, because the run or worker that saw the action was lost.
    interrupted: bool = False
    run: str = ""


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
    evidence_error: str = ""
    view: Outlook = "steady"
    view_note: str = ""
    worker: str = ""  # the address of the cluster's worker that watches it
    # The publisher fills in the rest.
    run: str = ""
    position: int = 0
    recovery: str = ""
    log_error: str = ""


Message = Event | Status


def ended_unseen(latest: Event) -> Event:
    """The end of an event whose watcher was lost, from its newest message."""
    track = [(latest.time, *latest.box)]
    return msgspec.structs.replace(latest, type="end", interrupted=True, track=track)


def to_json(message: Message) -> bytes:
    """The message as one line of JSON, without the line break."""
    return msgspec.json.encode(message)


def json_schema() -> dict[str, Any]:
    """What every message fits. It allows further fields, as later versions may add some."""
    _, definitions = msgspec.json.schema_components([Event, Status])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A posecue message",
        "oneOf": [{"$ref": f"#/$defs/{name}"} for name in definitions],
        "$defs": definitions,
    }


_CROCKFORD_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def new_event_id() -> str:
    """A ULID: 26 characters that are unique and sort by the millisecond of their making."""
    number = (time.time_ns() // 1_000_000) << 80 | secrets.randbits(80)
    return "".join(_CROCKFORD_DIGITS[number >> shift & 31] for shift in range(125, -1, -5))
