"""What can be watched, and how it is written on the command line."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from posecue.errors import UsageError
from posecue.redaction import hide_secrets
from posecue.video.address import parse_address
from posecue.video.file import read_file
from posecue.video.frame import Frame
from posecue.video.pacing import UnixClock, played
from posecue.video.paths import path_exists, printable_path
from posecue.video.stream import read_stream

_NAMED = re.compile(r"(?P<name>[^=:?]+)=(?P<target>.*)", re.DOTALL)
_SCHEMELESS_LOGIN = re.compile(r"[^=]*/[^=]*(?:user|password)=", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A named supply of frames on Unix time."""

    name: str
    read: Callable[[UnixClock], Iterator[Frame]]
    # A live source drops frames rather than fall behind, and is retried when it fails.
    live: bool


def parse_sources(texts: Sequence[str]) -> list[Source]:
    """Sources with distinct names, from `[NAME=]TARGET`: a webcam's index, a URL or a file."""
    pairs = [_name_and_target(text) for text in texts]
    given = [name for name, _ in pairs if name]
    for name in given:
        if given.count(name) > 1:
            raise UsageError(f"two sources are named {name}")
    taken = set(given)
    sources = []
    for name, target in pairs:
        source = _source(target)
        sources.append(replace(source, name=name or _unused_name(source.name, taken)))
        taken.add(sources[-1].name)
    return sources


def webcam_source(index: int) -> Source:
    """The webcam with this index, counted from 0."""
    from posecue.video.webcam import read_webcam

    return Source(f"webcam{index}", partial(read_webcam, index), live=True)


def _name_and_target(text: str) -> tuple[str, str]:
    named = _NAMED.fullmatch(text)
    # In a URL that lacks its scheme, a password can follow the first "=".
    if named is None or path_exists(text) or _SCHEMELESS_LOGIN.match(text):
        return "", text
    return printable_path(named["name"]), named["target"]


def _source(target: str) -> Source:
    if not target:
        raise UsageError("a source is empty; give a webcam's index, a URL or a file")
    if re.fullmatch(r"[0-9]{1,3}", target):
        return webcam_source(int(target))
    if not path_exists(target) and hide_secrets(target) != target:
        address = parse_address(target)
        return Source(address.host, partial(read_stream, address), live=True)
    name = printable_path(Path(target).stem or target)
    return Source(name, lambda clock: played(read_file(target), clock), live=False)


def _unused_name(wanted: str, taken: set[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}-{number}"
    return name
