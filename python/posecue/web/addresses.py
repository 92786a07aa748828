"""Where the HTTP server listens."""

import re

from posecue.defaults import DEFAULT_HTTP_ADDRESS
from posecue.errors import UsageError

_ADDRESS = re.compile(
    r"(?:http://)?(?:(?:(?P<host>[\w.-]+)|\[(?P<ipv6>[0-9a-fA-F:.]+)\])?:)?(?P<port>[0-9]{1,5})/?"
)


def split_address(address: str) -> tuple[str, int]:
    """A port alone is on loopback."""
    parts = _ADDRESS.fullmatch(address)
    if parts is None or int(parts["port"]) > 65535:
        raise UsageError(f"an HTTP address must look like {DEFAULT_HTTP_ADDRESS}")
    return parts["host"] or parts["ipv6"] or "127.0.0.1", int(parts["port"])
