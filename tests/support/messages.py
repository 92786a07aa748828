"""Events to send and draw."""

from posecue.events import Event, Status, new_event_id
from support.network import wait_until


def make_event(**fields) -> Event:
    usual = {
        "type": "start",
        "id": new_event_id(),
        "source": "door",
        "action": "wave",
        "score": 0.9,
        "start": 1.0,
        "time": 2.0,
        "box": (0.25, 0.25, 0.5, 0.75),
        "pose": 0,
    }
    return Event(**usual | fields)


def make_status(source: str = "door") -> Status:
    return Status(source=source, time=0.0, state="online")


def join(publisher, subscription, **fields) -> None:
    """Returns once the subscription gets what is published, with nothing left to receive."""

    def is_heard() -> bool:
        publisher.publish(make_event(type="update", **fields))
        return subscription.receive(0.02) is not None

    wait_until(is_heard, "the subscription")
    publisher.publish(make_event(type="update", id="last", **fields))
    while next(subscription).id != "last":
        pass
