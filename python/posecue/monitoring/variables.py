"""Fills in `${NAME}` from the environment."""

import os
import re
from urllib.parse import quote

from posecue.errors import UsageError

_VARIABLE = re.compile(r"\$\$\{|\$\{(?P<name>[^}]*)\}")


def expand(text: str) -> str:
    """`$${` stands for `${`. In a URL's login or parameters, a value is percent-encoded."""

    def value_of(found: re.Match[str]) -> str:
        if (name := found["name"]) is None:
            return "${"
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise UsageError("write a variable as ${NAME}, and a plain ${ as $${")
        if name not in os.environ:
            raise UsageError(f"the environment variable {name} is not set")
        before, after = text[: found.start()], text[found.end() :]
        is_secret_of_url = "://" in before and ("@" in after or before.endswith("="))
        value = os.environ[name]
        # A variable may hold the whole login, as user:password.
        kept = ":" * (before.endswith("://") and after.startswith("@"))
        return quote(value, safe=kept, errors="surrogateescape") if is_secret_of_url else value

    if (bare := re.search(r"(?:^|:)\$([A-Z_][A-Z0-9_]+)(?:$|@)", text)) and bare[1] in os.environ:
        raise UsageError("an environment variable needs braces: ${NAME}")
    return _VARIABLE.sub(value_of, text)
