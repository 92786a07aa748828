"""Numbers start and end events, so that a subscriber can tell when it missed one."""

from msgspec.structs import replace

from posecue.events import Event


class Positions:
    """Hands out 1, 2, 3 and so on."""

    def __init__(self) -> None:
        self.newest = 0

    def number(self, event: Event) -> Event:
        """The event with the next position. An update gets none."""
        if event.type == "update":
            return event
        self.newest += 1
        return replace(event, position=self.newest)
