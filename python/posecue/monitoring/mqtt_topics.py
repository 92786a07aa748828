"""What posecue's MQTT topics are called, and how they are announced to Home Assistant."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from posecue import __version__
from posecue.names import identifier, topic_level

# Separators, wildcards, and the characters for which a broker may hang up.
FORBIDDEN = r"+#\x00-\x1f\x7f-\x9f\ufdd0-\ufdef" + "".join(
    rf"\U{plane:04x}fffe\U{plane:04x}ffff" for plane in range(17)
)


class Topics:
    def __init__(self, prefix: str, discovery_prefix: str) -> None:
        self._prefix = prefix
        self.node = identifier(prefix)
        self.presence = f"{prefix}/available"
        self._sensors = f"{discovery_prefix}/binary_sensor/{self.node}"
        self.any_discovery = f"{self._sensors}/+/config"

    def of(self, *names: str) -> str:
        return "/".join([self._prefix, *(topic_level(name, f"/{FORBIDDEN}") for name in names)])

    def discoveries(self, cameras: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, Any]]:
        """A device for each camera, with a sensor for its connection and one for each action."""
        for camera, actions in cameras.items():
            available = self.of(camera, "available")
            yield self._sensor(
                [camera],
                name="Connection",
                device_class="connectivity",
                entity_category="diagnostic",
                state_topic=available,
                payload_on="online",
                payload_off="offline",
                availability=[{"topic": self.presence}],
            )
            for action in actions:
                yield self._sensor(
                    [camera, action],
                    name=action.replace("_", " ").capitalize(),
                    state_topic=self.of(camera, action, "state"),
                    availability=[{"topic": self.presence}, {"topic": available}],
                    availability_mode="all",
                )

    def _sensor(self, names: list[str], **fields: object) -> tuple[str, Any]:
        name = "--".join(map(identifier, names))
        device = {
            "identifiers": [f"{self.node}--{identifier(names[0])}"],
            "name": names[0],
            "manufacturer": "posecue",
            "sw_version": __version__,
        }
        body = {**fields, "unique_id": f"{self.node}--{name}", "device": device}
        return f"{self._sensors}/{name}/config", body
