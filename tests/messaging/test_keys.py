import stat

import pytest
import zmq

from posecue.errors import EndpointError, UsageError
from posecue.messaging import Publisher, subscribe
from posecue.messaging.keys import add_subscriber
from posecue.messaging.publisher import check_publishing
from support.messages import make_event, make_status
from support.network import wait_until


def first_heard(publisher, subscription):
    heard = []
    wait_until(
        lambda: (
            publisher.publish(make_status())
            and (heard.append(subscription.receive(0.05)) or heard[-1])
        ),
        "an event",
    )
    return heard[-1]


def test_a_key_opens_both_live_and_missed_events(tmp_path, endpoint):
    with Publisher(endpoint, keys=add_subscriber(tmp_path, "a").parents[1]) as publisher:
        [missed] = publisher.publish(make_event())
        key = add_subscriber(tmp_path, "../later")
        with subscribe(endpoint, key=key, after=0) as subscription:
            assert first_heard(publisher, subscription) == missed
    assert key.parent == tmp_path / "subscribers"
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*.key")} == {0o600}


@pytest.mark.parametrize("kind", ["none", "revoked", "foreign"])
def test_others_hear_nothing_and_are_told_why(tmp_path, endpoint, kind, caplog):
    keys = {
        "none": None,
        "revoked": add_subscriber(tmp_path / "ours", "a").rename(tmp_path / "a.key"),
        "foreign": add_subscriber(tmp_path / "theirs", "a"),
    }

    def is_told():
        publisher.publish(make_event())
        try:
            assert subscription.receive(0.05) is None
        except EndpointError as error:
            return "key" in str(error)
        return "key" in caplog.text

    with (
        Publisher(endpoint, keys=tmp_path / "ours") as publisher,
        subscribe(endpoint, key=keys[kind]) as subscription,
        zmq.Context.instance().socket(zmq.DEALER) as asker,
    ):
        asker.linger = 0
        asker.connect(publisher.publish(make_status())[0].recovery)
        asker.send_json({"after": 0})
        wait_until(is_told, "the refusal")
        assert not asker.poll(200)


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "192.0.2.1", "eth0", "127.example.org"])
def test_another_address_needs_keys_or_consent(host, tmp_path):
    endpoint = f"tcp://{host}:5577"
    with pytest.raises(UsageError, match=r"--keys.*--unprotected"):
        check_publishing(endpoint, None, False)
    assert check_publishing(endpoint, None, True) is None
    assert check_publishing(endpoint, add_subscriber(tmp_path, "a").parents[1], False)


def test_keys_are_never_replaced_or_quoted(tmp_path, endpoint):
    content = (key := add_subscriber(tmp_path, "a")).read_text()
    with pytest.raises(UsageError, match="exists"):
        add_subscriber(tmp_path, "a")
    assert key.read_text() == content
    with pytest.raises(UsageError, match="is the publisher's key"):
        subscribe(endpoint, key=tmp_path / "publisher.key")
    key.write_text(content[:-9])
    with pytest.raises(UsageError, match=r"is not a key that `posecue keys` made$"):
        subscribe(endpoint, key=key)
