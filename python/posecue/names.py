"""Keeps a user's text from meaning anything where it is put."""

import hashlib
import os
import re

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_PLAIN = re.compile(r"[a-z0-9][a-z0-9_.-]{0,63}(?<!\.)")


def printable_path(path: str | os.PathLike[str]) -> str:
    """The path as given, as valid Unicode."""
    return os.fsencode(path).decode(errors="replace")


def one_line(text: str) -> str:
    """Spells out the line breaks, terminal codes and broken letters that a name may hold."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def file_name(name: str) -> str:
    """One harmless part of a path. Different names stay different, even if case is ignored."""
    return name if _PLAIN.fullmatch(name) else identifier(name)


def identifier(name: str) -> str:
    """Lower-case letters, digits, `_` and `-` only, and as readable as that allows."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_]{0,63}", name):
        return name
    readable = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:48] or "x"
    return f"{readable}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def topic_level(name: str, special: str = "/") -> str:
    """Percent-encodes the special characters, and `%`."""
    return re.sub(f"[%{special}]", _percent_encoded, name)


def spreadsheet_cell(text: str) -> str:
    """With a leading apostrophe wherever a spreadsheet would see a formula begin."""
    # Spreadsheets in many countries split a CSV line at semicolons, whatever its quotes.
    return re.sub(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+@＝＋＠－-])", "'", text)  # noqa: RUF001


def _percent_encoded(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())
