"""What a config file may say. docs/monitoring.md explains each key."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.log import Retention, default_log_path
from posecue.messaging.endpoints import is_fixed

Point = Annotated[list[float], Meta(min_length=2, max_length=2)]
Polygon = Annotated[list[Point], Meta(min_length=3, max_length=1000)]
_Port = Annotated[int, Meta(ge=0, le=65535)]
_Topic = Annotated[str, Meta(min_length=1, max_length=200)]


class Table(Struct, frozen=True, kw_only=True):
    def __repr__(self) -> str:
        return f"{type(self).__name__}(...)"  # Several hold passwords.


class CameraConfig(Table, frozen=True, kw_only=True):
    source: str | int
    user: str | None = None
    password: str | None = None
    transport: Literal["tcp", "udp"] = "tcp"
    model: Path | None = None
    size: int | None = None
    actions: Annotated[list[str], Meta(min_length=1)] | None = None
    thresholds: dict[str, float] = {}
    zones: dict[str, Polygon] = {}
    only_in: list[str] = []
    ignore: list[Polygon] = []
    snapshots: bool = False
    clips: bool = False
    clip_model: Path | None = None
    clip_window: Annotated[float, Meta(ge=1, le=600)] | None = None


class LogConfig(Retention, frozen=True, kw_only=True):
    enabled: bool = True
    path: Path | None = None


class EvidenceConfig(Table, frozen=True, kw_only=True):
    folder: Path | None = None
    most_megabytes: Annotated[float, Meta(gt=0, le=1e12)] = 2000.0
    pre_roll_seconds: Annotated[float, Meta(ge=0, le=60)] = 3.0


class HttpConfig(Table, frozen=True, kw_only=True):
    address: str | None = None
    view: bool = False
    token: Annotated[str, Meta(min_length=16)] | None = None
    hosts: list[str] = []


class MqttConfig(Table, frozen=True, kw_only=True):
    host: str = "127.0.0.1"
    port: _Port = 0
    user: str | None = None
    password: str | None = None
    tls: bool = False
    prefix: _Topic = "posecue"
    discovery: bool = True
    discovery_prefix: _Topic = "homeassistant"


class Config(Table, frozen=True, kw_only=True):
    publish: str = DEFAULT_ENDPOINT
    recovery_port: _Port = 0
    keys: Path | None = None
    unprotected: bool = False
    scheduler: str | None = None
    model: Path | None = None
    size: int | None = None
    log: LogConfig = LogConfig()
    evidence: EvidenceConfig = EvidenceConfig()
    http: HttpConfig | None = None
    mqtt: MqttConfig | None = None
    cameras: dict[str, CameraConfig] = {}

    @property
    def log_path(self) -> Path | None:
        """None where events are kept only in memory."""
        usual = default_log_path(self.publish) if is_fixed(self.publish) else None
        return self.log.path or usual if self.log.enabled else None
