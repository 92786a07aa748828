"""What can be watched, and how it is written on the command line."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from posecue.errors import UsageError
from posecue.names import printable_path
from posecue.redaction import hide_secrets
from posecue.video.address import parse_address
from posecue.video.file import play_file
from posecue.video.paths import path_exists
from posecue.video.probing import Probe, probe
from posecue.video.source import Source
from posecue.video.stream import Transport, read_stream
from posecue.video.tape import Tape

__all__ = ["Probe", "Source", "Transport", "parse_sources", "probe", "source_of", "webcam_source"]

_NAMED = re.compile(r"(?P<name>[^=:?]+)=(?P<target>.*)", re.DOTALL)
_SCHEMELESS_LOGIN = re.compile(r"[^=]*/[^=]*(?:user|password)=", re.IGNORECASE)


def parse_sources(texts: Sequence[str], *, transport: Transport = "tcp") -> list[Source]:
    """Sources with distinct names, from `[NAME=]TARGET`: a webcam's index, a URL or a file.

    `transport` applies to those that are RTSP streams.
    """
    pairs = [_name_and_target(text) for text in texts]
    given = Counter(name for name, _ in pairs if name)
    for name, count in given.items():
        if count > 1:
            raise UsageError(f"two sources are named {name}")
    taken = set(given)
    sources = []
    for name, target in pairs:
        is_rtsp = target.lower().startswith(("rtsp://", "rtsps://"))
        source = source_of(target, "", transport=transport if is_rtsp else "tcp")
        sources.append(replace(source, name=name or _unused_name(source.name, taken)))
        taken.add(sources[-1].name)
    return sources


def source_of(
    target: str,
    name: str,
    *,
    transport: Transport = "tcp",
    login: tuple[str, str] | None = None,
    tape: Tape | None = None,
) -> Source:
    """The source for a webcam's index, a URL or a file. An empty name gives it its default one.

    `login` is a literal user and password, which replace those in the URL.
    """
    if not target:
        raise UsageError("a source is empty; give a webcam's index, a URL or a file")
    is_url = not path_exists(target) and hide_secrets(target) != target
    address = parse_address(target, login) if is_url else None
    if transport == "udp" and (address is None or address.scheme != "rtsp"):
        raise UsageError("only an rtsp:// source can use UDP")
    if address is not None:
        read = partial(read_stream, address, transport=transport, tape=tape)
        return Source(name or address.host, read, live=True, is_portable=True)
    if login is not None:
        raise UsageError("only a URL takes a user and password")
    if re.fullmatch(r"[0-9]{1,3}", target):
        if tape is not None:
            raise UsageError("a webcam cannot be recorded: it gives no compressed video")
        webcam = webcam_source(int(target))
        return replace(webcam, name=name or webcam.name)
    name = name or printable_path(Path(target).stem or target)
    if not os.path.isfile(target):  # noqa: PTH113 (pathlib raises for text that is too long)
        return Source(name, partial(play_file, target, tape), live=False)
    file = Path(target)
    return Source(name, partial(play_file, file, tape), live=False, is_portable=True, file=file)


def webcam_source(index: int) -> Source:
    """The webcam with this index, counted from 0."""
    from posecue.video.webcam import Webcam

    webcam = Webcam(index)
    return Source(f"webcam{index}", webcam.read, live=True, prepare=webcam.open)


def _name_and_target(text: str) -> tuple[str, str]:
    named = _NAMED.fullmatch(text)
    # In a URL that lacks its scheme, a password can follow the first "=".
    if named is None or path_exists(text) or _SCHEMELESS_LOGIN.match(text):
        return "", text
    return printable_path(named["name"]), named["target"]


def _unused_name(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    return name
