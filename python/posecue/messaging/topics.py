"""Topics, which subscribers filter by prefix."""

from posecue.events import Event, Status
from posecue.names import topic_level

ACTIONS = b"action/"
STATUSES = b"status/"


def topic_of(message: Event | Status) -> bytes:
    """`action/<source>/<action>/` or `status/<source>/`."""
    if isinstance(message, Status):
        return STATUSES + level(message.source)
    return ACTIONS + level(message.source) + level(message.action)


def level(name: str) -> bytes:
    """A name as exactly one level of a topic, with its closing slash."""
    return topic_level(name).encode(errors="replace") + b"/"
