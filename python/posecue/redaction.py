"""Makes text that may quote a camera's address safe to show."""

import re

# A mistyped address cannot be parsed, so the rest of the text goes from the first of these.
_SECRET_START = re.compile(
    r"://"  # any URL
    r"|:(?=.*@)"  # user:password@host
    r"|\?(?=[\w.-]+=)"  # a query
    r"|password=",
    re.DOTALL | re.IGNORECASE,
)


def hide_secrets(text: str) -> str:
    """The text up to where a password could begin."""
    start = _SECRET_START.search(text)
    return f"{text[: start.end()]}..." if start else text
