import asyncio
import random
import time
from contextlib import contextmanager

import pytest
import zmq
from msgspec.structs import replace

from posecue.errors import UsageError
from posecue.log import EventLog, Retention
from posecue.messaging import Publisher, asking, inbox, subscribe
from posecue.messaging.inbox import Inbox
from posecue.messaging.recovery import answer
from support.messages import join, make_event, make_status
from support.network import PATIENCE_SECONDS, free_port


@pytest.fixture
def publishing(endpoint, tmp_path):
    @contextmanager
    def publishing(name="log", retention=None):
        with EventLog(tmp_path / name, retention) as log, Publisher(endpoint, log) as publisher:
            yield publisher

    return publishing


def heard(subscription, publisher, count):
    """The next events, while the publisher sends statuses as a camera would."""
    events, deadline = [], time.monotonic() + PATIENCE_SECONDS
    while len(events) < count and time.monotonic() < deadline:
        if (event := subscription.receive(0.05)) is None:
            publisher.publish(make_status("yard"))
        else:
            events.append(event)
    publisher.publish(make_status("yard"))
    assert subscription.receive(0.1) is None
    return events


def ends(count, **fields):
    return [make_event(type="end", **fields) for _ in range(count)]


def test_a_stalled_subscriber_with_a_filter_misses_nothing(publishing, endpoint):
    long_track = [(n + 0.123456, 0.1, 0.2, 0.3, 0.4) for n in range(128)]
    with (
        publishing() as publisher,
        subscribe(endpoint, sources="door", actions="wave") as subscription,
        zmq.Context.instance().socket(zmq.SUB) as plain,
    ):
        plain.subscribe("action/")
        plain.connect(endpoint)
        join(publisher, subscription)
        mixed = [*ends(1, track=long_track), *ends(1, source="yard"), *ends(1, action="run")]
        sent = publisher.publish(*mixed * 5000)
        assert heard(subscription, publisher, 5000) == sent[::3]
        assert sum(1 for _ in iter(lambda: plain.poll(100) and plain.recv_multipart(), 0)) < 15_000


def test_events_of_runs_that_it_never_heard_are_fetched(publishing, endpoint, tmp_path):
    with subscribe(endpoint) as subscription:
        with publishing() as publisher:
            sent = publisher.publish(*ends(2))
            assert heard(subscription, publisher, 2) == sent
        with EventLog(tmp_path / "log") as log:
            sent = log.record(ends(3))
        with publishing() as publisher:
            sent += publisher.publish(*ends(1))
            assert heard(subscription, publisher, 4) == sent


def test_a_publisher_with_a_new_log_is_heard_from_its_first_event(publishing, endpoint):
    with subscribe(endpoint) as subscription:
        for name, count in (("a", 3), ("b", 3), ("c", 1), ("d", 5)):
            with publishing(name) as publisher:
                sent = publisher.publish(*ends(count, time=time.time()))
                assert heard(subscription, publisher, count) == sent


@pytest.mark.parametrize(
    ("start", "first"), [("now", 253), ("time", 251), ("ever", 1), ("event", 250), ("number", 252)]
)
def test_it_begins_now_or_at_a_time_or_after_an_event(publishing, endpoint, start, first):
    with publishing() as publisher:
        sent = publisher.publish(*ends(250))
        starts = {
            "now": {},
            "time": {"since": time.time()},
            "ever": {"since": 0},
            "event": {"after": sent[-2]},
            "number": {"after": 251},
        }
        sent += publisher.publish(*ends(2))
        time.sleep(0.2)
        with subscribe(endpoint, **starts[start]) as subscription:
            time.sleep(0.1)
            sent += publisher.publish(*ends(1))
            assert heard(subscription, publisher, 254 - first) == sent[first - 1 :]


def test_async_for_recovers_too(publishing, endpoint):
    async def first(count):
        events = []
        async for event in subscription:
            if len(events := [*events, event]) == count:
                return events

    async def main():
        reading = asyncio.create_task(first(300))
        while not reading.done():
            publisher.publish(make_status())
            await asyncio.sleep(0.02)
        return reading.result()

    with publishing() as publisher:
        sent = publisher.publish(*ends(300))
        with subscribe(endpoint, after=0) as subscription:
            assert asyncio.run(asyncio.wait_for(main(), PATIENCE_SECONDS)) == sent


def test_events_past_retention_are_counted_in_a_warning(publishing, endpoint, caplog):
    with publishing(retention=Retention(most_events=2)) as publisher:
        sent = publisher.publish(*ends(7))
        with subscribe(endpoint, after=1) as subscription:
            assert heard(subscription, publisher, 2) == sent[-2:]
    assert "4 missed events" in caplog.text


def test_a_closed_recovery_port_does_not_hold_live_events_back(endpoint, monkeypatch, caplog):
    monkeypatch.setattr(asking, "ANSWER_SECONDS", 0.3)
    with Publisher(endpoint) as publisher, subscribe(endpoint) as subscription:
        publisher._recovery = f"tcp://127.0.0.1:{free_port()}"
        join(publisher, subscription)
        first = publisher.publish(*ends(1))
        publisher.log.record(ends(1))
        last = publisher.publish(*ends(1))
        assert heard(subscription, publisher, 2) == first + last
    assert "cannot be fetched" in caplog.text


def test_what_a_finished_publisher_sent_is_not_held_back(publishing, endpoint):
    with publishing() as publisher:
        publisher.publish(*ends(5))
        subscription = subscribe(endpoint)
        join(publisher, subscription)
        _, sent = publisher.publish(make_status(), *ends(1))
    with subscription:
        assert subscription.receive(PATIENCE_SECONDS) == sent


@pytest.mark.parametrize("junk", [b"", b"\xff", b"[]", b'{"after": -1}', b'{"x":' + b"[" * 3000])
def test_a_wrong_question_gets_an_error_and_the_next_an_answer(publishing, junk):
    with publishing() as publisher, zmq.Context.instance().socket(zmq.REQ) as socket:
        socket.rcvtimeo = 1000 * PATIENCE_SECONDS
        socket.connect(publisher.publish(*ends(1), make_status())[1].recovery)
        socket.send(junk)
        assert "error" in socket.recv_json()
        socket.send_json({"after": 0})
        assert socket.recv_json()["position"] == 1


@pytest.mark.parametrize(
    "start", [{"after": -1}, {"after": make_event()}, {"after": 1, "since": 1}]
)
def test_a_wrong_beginning_is_refused(endpoint, start):
    with pytest.raises(UsageError):
        subscribe(endpoint, **start)


@pytest.mark.parametrize("seed", range(25))
def test_whatever_is_dropped_and_restarted_each_event_comes_once_in_order(
    seed, tmp_path, monkeypatch
):
    monkeypatch.setattr(inbox, "_MOST_HELD", 7)
    rng, box, log = random.Random(seed), Inbox(after=0), EventLog(tmp_path / "log")
    sent, received, on_the_wire = [], [], []

    def publish(message, loss):
        [message] = log.record([message])
        if message.type == "end":
            sent.append(message)
        if rng.random() >= loss:
            on_the_wire.append(
                replace(message, recovery="x") if message.type == "status" else message
            )

    def read(steps):
        for _ in range(steps):
            if (message := box.pop()) is not None:
                received.extend([message] * (message.type == "end"))
            elif on_the_wire:
                box.take_live(on_the_wire.pop(0))
            elif (need := box.need()) and need.run == log.run:
                box.take_answer(answer(log, need.question))

    for _ in range(80):
        publish(rng.choice([*ends(1), make_event(type="update"), make_status()]), loss=0.4)
        if rng.random() < 0.1:
            log.__exit__()
            log = EventLog(tmp_path / "log")
        read(rng.choice([0, 0, 0, 1, 12]))
    with log:
        publish(make_status(), loss=0)
        read(500)
    assert received == sent


def test_a_reader_who_is_away_while_the_answer_comes_still_gets_it(
    publishing, endpoint, monkeypatch
):
    monkeypatch.setattr(asking, "_DOUBT_SECONDS", 0.2)
    with subscribe(endpoint) as subscription, publishing() as publisher:
        sent = publisher.log.record(ends(2))
        join(publisher, subscription)
        publisher.publish(make_status())
        time.sleep(0.05)
        first = subscription.receive(0)
        time.sleep(0.4)
        assert [first] * bool(first) + heard(subscription, publisher, 2 - bool(first)) == sent
