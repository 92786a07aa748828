"""Repeats events to an MQTT broker, and keeps each action's present state there."""

import logging
import re
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from posecue.errors import UsageError
from posecue.events import Event, Message, Status, to_json
from posecue.monitoring.config import MqttConfig
from posecue.monitoring.mqtt_topics import FORBIDDEN, Topics

MOST_QUEUED = 10_000
_KEEPALIVE_SECONDS, _LONGEST_RETRY_SECONDS, _FAREWELL_SECONDS = 15, 10, 0.3

_log = logging.getLogger(__name__)


def check_mqtt(config: MqttConfig) -> None:
    if not re.fullmatch(
        r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[\w:.]*", config.host
    ):
        raise UsageError("mqtt.host is only a name or address; `port` and `user` are keys too")
    if config.password is not None and config.user is None:
        raise UsageError("mqtt.password needs a `user`")
    if re.search(f"[{FORBIDDEN}]", config.prefix + config.discovery_prefix):
        raise UsageError("an MQTT prefix cannot hold +, # or control characters")


class MqttOutlet:
    """Connects and reconnects in the background. `cameras` gives each one's actions."""

    def __init__(self, config: MqttConfig, cameras: Mapping[str, Sequence[str]]) -> None:
        self._topics = topics = Topics(
            config.prefix.rstrip("/"), config.discovery_prefix.rstrip("/")
        )
        self._has_discovery = config.discovery
        self._open: defaultdict[str, set[str]] = defaultdict(set)
        self._problem = ""
        self._lock = threading.Lock()
        # What the broker should retain. It is all said again after each reconnection.
        self._retained: dict[str, str | bytes] = {}
        for camera, actions in cameras.items():
            self._retained[topics.of(camera, "available")] = "offline"
            self._retained |= {topics.of(camera, action, "state"): "OFF" for action in actions}
        for topic, body in topics.discoveries(cameras) if config.discovery else ():
            self._retained[topic] = msgspec.json.encode(body)
        self._retained[topics.presence] = "online"
        self._client = self._started_client(config)

    def __call__(self, message: Message) -> None:
        if isinstance(message, Status):
            state = "online" if message.state == "online" else "offline"
            self._retain(self._topics.of(message.source, "available"), state)
        elif message.type != "update":
            self._client.publish(self._topics.of(message.source, "events"), to_json(message), qos=1)
            self._follow(message)

    def close(self) -> None:
        """A clean disconnection cancels the last will, so its words are said first."""
        self._client.on_disconnect = None
        if self._client.is_connected():
            farewell = self._client.publish(self._topics.presence, "offline", qos=1, retain=True)
            with suppress(RuntimeError, ValueError):
                farewell.wait_for_publish(_FAREWELL_SECONDS)
        self._client.disconnect()

    def _started_client(self, config: MqttConfig) -> Client:
        # With a fixed id, a killed run's will cannot come after the next run's greeting.
        client = Client(CallbackAPIVersion.VERSION2, client_id=f"posecue-{self._topics.node}")
        client.username_pw_set(config.user, config.password)
        if config.tls:
            client.tls_set()
        client.will_set(self._topics.presence, "offline", qos=1, retain=True)
        client.max_queued_messages_set(MOST_QUEUED)
        client.reconnect_delay_set(1, _LONGEST_RETRY_SECONDS)
        client.on_connect, client.on_message = self._on_connect, self._on_discovery
        client.on_connect_fail = lambda *_: self._complain("the broker cannot be reached")
        client.on_disconnect = lambda *_: self._complain(self._problem or "the broker hung up")
        port = config.port or (8883 if config.tls else 1883)
        client.connect_async(config.host, port, _KEEPALIVE_SECONDS)
        client.loop_start()
        return client

    def _follow(self, event: Event) -> None:
        topic = self._topics.of(event.source, event.action, "state")
        if event.type == "start":
            self._open[topic].add(event.id)
        else:
            self._open[topic].discard(event.id)
        self._retain(topic, "ON" if self._open[topic] else "OFF")

    def _retain(self, topic: str, payload: str) -> None:
        with self._lock:
            if self._retained.get(topic) != payload:
                self._retained[topic] = payload
                # Not queued while the broker is away: a stale ON would set off an automation.
                self._client.publish(topic, payload, retain=True)

    def _on_connect(self, client: Client, _: Any, flags: Any, code: ReasonCode, __: Any) -> None:
        if code.is_failure:
            return self._complain(f"the broker refuses the login ({str(code).lower()})")
        self._problem = ""
        _log.info("connected to the MQTT broker")
        with self._lock:
            for topic, payload in self._retained.items():
                client.publish(topic, payload, retain=True)
        if self._has_discovery:
            client.subscribe(self._topics.any_discovery)

    def _on_discovery(self, client: Client, _: Any, message: MQTTMessage) -> None:
        """Withdraws the sensors of cameras and actions that have left the config."""
        if message.retain and message.payload and message.topic not in self._retained:
            client.publish(message.topic, retain=True)

    def _complain(self, problem: str) -> None:
        if problem != self._problem:
            _log.warning("MQTT: %s; retrying", problem)
        self._problem = problem
