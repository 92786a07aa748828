"""Checks ZeroMQ endpoints, as ZeroMQ itself accepts many that can never work."""

import re

from posecue.defaults import DEFAULT_ENDPOINT
from posecue.errors import UsageError

_ENDPOINT = re.compile(r"tcp://(?:[\w.*-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5}|\*)|ipc://.+")
_HIGHEST_PORT = 65535


def check_endpoint(endpoint: str) -> None:
    """Raises UsageError, without quoting it: a camera's URL is an easy thing to put here."""
    parts = _ENDPOINT.fullmatch(endpoint)
    if parts is None or int((parts["port"] or "").strip("*") or 0) > _HIGHEST_PORT:
        raise UsageError(f"an endpoint must look like {DEFAULT_ENDPOINT} or ipc:///path")


def is_ipv6(endpoint: str) -> bool:
    """Whether the endpoint's host is an IPv6 address, which ZeroMQ must be told beforehand."""
    return endpoint.startswith("tcp://[")


def is_local(bound_endpoint: str) -> bool:
    """Whether only this machine can reach an endpoint, given as ZeroMQ resolved it."""
    return bound_endpoint.startswith(("tcp://127.", "tcp://[::1]", "ipc://"))
