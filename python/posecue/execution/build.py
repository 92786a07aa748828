"""Tells apart the installations of posecue whose results could differ."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import posecue


def build_name() -> str:
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"posecue {posecue.__version__} (build {_checksum()}, Python {python})"


@cache
def _checksum() -> str:
    """Between two releases, many commits bear one version."""
    top, digest = Path(posecue.__file__).parent, hashlib.sha256()
    for path in sorted(path for path in top.rglob("*") if path.suffix in (".py", ".npz")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]
