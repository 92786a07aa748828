"""Fills in `${NAME}` from the environment."""

import os
import re
from urllib.parse import quote

from posecue.errors import UsageError

_VARIABLE = re.compile(r"\$\$\{|\$\{(?P<name>[A-Za-z_][A-Za-z0-9_]*)\}")


def expand(text: str) -> str:
    """`$${` stands for `${`. In a URL's login or parameters, a value is percent-encoded."""

    def value_of(found: re.Match[str]) -> str:
        if not (name := found["name"]):
            return "${"
        if name not in os.environ:
            raise UsageError(f"the environment variable {name} is not set")
        before, after = text[: found.start()], text[found.end() :]
        is_secret_of_url = "://" in before and ("@" in after or before.endswith("="))
        value = os.environ[name]
        return quote(value, safe="", errors="surrogateescape") if is_secret_of_url else value

    return _VARIABLE.sub(value_of, text)
