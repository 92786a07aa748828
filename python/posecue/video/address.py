"""Parses a camera's URL, whose password may be typed as it is or percent-encoded."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote

from posecue.errors import UsageError

_SCHEMES = ("rtsp", "rtsps", "http", "https")
_HIGHEST_PORT = 65535

# urlsplit ends the password at its first "#", "/" or "?". Here it ends at the first "@" after
# which the rest reads as a host and a path.
_URL = re.compile(
    r"""
    (?P<scheme>[a-z]+)://
    (?:
        (?!\d+\.\d+\.\d+\.\d+:|localhost:|\[)  # a host is no user name
        (?P<user>[^:/?]*?) (?::(?P<password>.*?))? @
    )??
    (?P<host>[\w.-]+|\[[0-9a-f:.]+\]) (?::(?P<port>[0-9]{1,5}))?
    (?P<path>
        (?:[/?][^@]*)?
        | /[^@]* (?:\?[\w.-]+|password)= .*  # the value of a parameter may hold "@"
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_ENCODED = re.compile(r"(?:[\w.~!$&'()*+,;=:-]|%[0-9a-fA-F]{2})*", re.ASCII)


@dataclass(frozen=True)
class StreamAddress:
    """Only the scheme and host may be shown: cameras take secrets in paths and queries too."""

    scheme: str
    host: str
    secret_url: str = field(repr=False)


def parse_address(text: str, login: tuple[str, str] | None = None) -> StreamAddress:
    """Raises UsageError, which does not quote the text, if it is no URL of a camera.

    `login` is a literal user and password, which replace those in the URL.
    """
    parts = _URL.fullmatch(text)
    if parts is None or int(parts["port"] or 0) > _HIGHEST_PORT:
        raise UsageError("a URL must look like rtsp://user:password@host:554/path")
    scheme = parts["scheme"].lower()
    if scheme not in _SCHEMES:
        raise UsageError(f"{scheme}:// is not supported; use one of {', '.join(_SCHEMES)}")
    prefix = ""
    if login is not None:
        prefix = f"{_quoted(login[0])}:{_quoted(login[1])}@"
    elif parts["user"] is not None:
        prefix = f"{_encoded(parts['user'])}:{_encoded(parts['password'] or '')}@"
    port = f":{parts['port']}" if parts["port"] else ""
    path = parts["path"].replace("#", "%23")
    return StreamAddress(scheme, parts["host"], f"{scheme}://{prefix}{parts['host']}{port}{path}")


def _encoded(text: str) -> str:
    return text if _ENCODED.fullmatch(text) else _quoted(text)


def _quoted(text: str) -> str:
    return quote(text, safe="", errors="surrogateescape")
