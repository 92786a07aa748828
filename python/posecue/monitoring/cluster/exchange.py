"""What `watch` and a worker tell each other, a few times a second."""

from dataclasses import dataclass

from posecue.errors import PosecueError
from posecue.events import Event, Message
from posecue.monitoring.camera import Glimpse

# Dask itself takes five minutes to give up a worker that has lost power.
SILENCE_SECONDS = 10.0


# With no repr, since Dask's debug log prints its messages.
@dataclass(frozen=True, repr=False)
class Orders:
    # New or changed, by their cameras' names: packed pairs of a Plan and its SharedFile or None.
    plans: dict[tuple[str, ...], bytes]
    tapped: frozenset[str]
    receipts: dict[int, str | None]  # where each parcel was saved
    evidence_error: str
    stop: bool


@dataclass(frozen=True, repr=False)
class Parcel:
    """A snapshot or a clip."""

    number: int
    event: Event
    suffix: str
    content: bytes | PosecueError


@dataclass(frozen=True)
class Ending:
    """A camera's thread has ended."""

    source: str
    error: PosecueError | None


News = Message | Parcel | Ending | tuple[str, Glimpse]
