"""Parses annotation files, refusing those that would exhaust memory."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import msgspec

from posecue.datasets.problems import DataError

_LARGEST_MEGABYTES = 256  # parsed, a file takes about ten times its size

T = TypeVar("T")


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > _LARGEST_MEGABYTES << 20:
            raise DataError(f"it is larger than {_LARGEST_MEGABYTES} MB; export it in parts")
        if not path.is_file():
            raise DataError("it is not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise DataError(str(error.strerror)) from None


def read_json(path: Path) -> Any:
    try:
        # Unlike msgspec's parser, this one takes a BOM, names the line and shows repeated keys.
        return json.loads(_read_bytes(path), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise DataError(f"not valid JSON: {error}") from None


def typed(value: object, kind: type[T]) -> T:
    """Checks parsed values against a type. Numbers may be given as text."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise DataError(str(error)) from None


def read_xml(path: Path) -> Element:
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = _refuse_doctype
    try:
        parser.Parse(_read_bytes(path), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise DataError(f"not valid XML: {error}") from None
    return builder.close()


def _refuse_doctype(*_: object) -> None:
    raise DataError("it has a DOCTYPE, whose entities can expand without limit; CVAT writes none")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise DataError(f"the key {key!r} occurs twice in one object")
    return members
