"""The rules for names of actions and objects."""

import unicodedata

from posecue.datasets.problems import DataError
from posecue.defaults import NO_ACTION

_LONGEST_NAME = 64
# Of an export's labels, used or not. One is written once and then looked at for each shape.
LONGEST_LABEL = 256


def tidy(name: str) -> str:
    """macOS spells accents in file names otherwise than editors do."""
    return unicodedata.normalize("NFC", name.strip())


def folded(name: str) -> str:
    """Equal for names that differ only in case, letter width or separators."""
    letters = unicodedata.normalize("NFKC", name.strip()).casefold()
    return "".join(letter for letter in letters if letter not in " _-.")


def means_no_action(name: str) -> bool:
    return folded(name) == NO_ACTION


def usable(name: str) -> str:
    name = tidy(name)
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        shown = name[: 2 * _LONGEST_NAME]
        raise DataError(f"the name {shown!r} must be 1 to {_LONGEST_NAME} printable characters")
    if means_no_action(name):
        raise DataError(f"the name {name!r} is kept for videos with no action; leave it out")
    return name
