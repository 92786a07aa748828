import asyncio

import pytest
import zmq

from posecue.errors import EndpointError, UsageError
from posecue.events import to_json
from posecue.messaging import Publisher, subscribe
from support.messages import join, make_event, make_status
from support.network import wait_until


@pytest.fixture
def publisher(endpoint):
    with Publisher(endpoint) as publisher:
        yield publisher


def test_starts_and_ends_are_numbered_and_statuses_tell_the_newest(publisher, endpoint):
    with subscribe(endpoint, statuses=True) as subscription:
        join(publisher, subscription)
        sent = publisher.publish(*(make_event(type=t) for t in ("start", "update", "end")))
        publisher.publish(make_status())
        *received, status = (subscription.receive(5) for _ in range(4))
    assert received == sent
    assert [event.position for event in received] == [1, None, 2]
    assert (status.type, status.position, len(status.run)) == ("status", 2, 26)


def test_events_arrive_in_order_even_at_closing(endpoint):
    with subscribe(endpoint) as subscription:
        with Publisher(endpoint) as publisher:
            join(publisher, subscription)
            publisher.publish(*[make_event()] * 200)
        assert [subscription.receive(5).position for _ in range(200)] == list(range(1, 201))


def test_filters_match_whole_names(publisher, endpoint):
    with subscribe(endpoint, sources=["cam1"], actions="wave") as subscription:
        join(publisher, subscription, source="cam1")
        publisher.publish(make_status("cam1"))
        for source, action in [("cam10", "wave"), ("cam1/wave", "wave"), ("cam1", "wave_both")]:
            publisher.publish(make_event(source=source, action=action))
        [wanted] = publisher.publish(make_event(source="cam1"))
        assert subscription.receive(5) == wanted


def test_async_for_lets_other_tasks_run_and_survives_cancelling(publisher, endpoint):
    async def first_event():
        async for event in subscription:
            return event

    async def converse():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(first_event(), 0.05)
        asyncio.get_running_loop().call_later(0.05, publisher.publish, make_event(id="a"))
        return await asyncio.wait_for(first_event(), 5)

    with subscribe(endpoint) as subscription:
        join(publisher, subscription)
        assert asyncio.run(converse()).id == "a"


def test_foreign_messages_are_skipped_and_new_fields_are_allowed(endpoint):
    event = make_event()

    def is_received():
        socket.send(b"action/\xff")
        socket.send_multipart([b"action/a/b/", b'{"type": 3}'])
        socket.send_multipart([b"action/a/b/", to_json(event)[:-1] + b', "mood": []}'])
        received.append(subscription.receive(0.05))
        return received[-1]

    received = []
    with (
        zmq.Context() as context,
        context.socket(zmq.PUB) as socket,
        subscribe(endpoint) as subscription,
    ):
        socket.bind(endpoint)
        wait_until(is_received, "the event")
    assert received[-1] == event


def test_a_busy_port_is_named(publisher, endpoint):
    with pytest.raises(EndpointError, match=f"{endpoint}: Address already in use"):
        Publisher(endpoint)


@pytest.mark.parametrize("make", [Publisher, subscribe])
@pytest.mark.parametrize("wrong", ["5577", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", "rtsp://a"])
def test_a_wrong_endpoint_is_refused(make, wrong):
    with pytest.raises(UsageError, match="must look like"):
        make(wrong)


def test_an_ipc_path_is_never_taken_from_a_file_or_a_running_publisher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes").write_text("mine")
    with pytest.raises(EndpointError, match="a file is there"):
        Publisher("ipc://notes")
    assert notes.read_text() == "mine"
    for _ in range(2):
        with Publisher("ipc://p"), pytest.raises(EndpointError, match="in use"):
            Publisher("ipc://p")
