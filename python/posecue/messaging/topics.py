"""Topics, which subscribers filter by prefix."""

from posecue.events import Event, Status

ACTIONS = b"action/"
STATUSES = b"status/"


def topic_of(message: Event | Status) -> bytes:
    """`action/<source>/<action>/` or `status/<source>/`."""
    if isinstance(message, Status):
        return STATUSES + level(message.source)
    return ACTIONS + level(message.source) + level(message.action)


def level(name: str) -> bytes:
    """A name as exactly one level of a topic, with its closing slash."""
    return name.replace("%", "%25").replace("/", "%2F").encode(errors="replace") + b"/"
