"""Scans whose results can be compared."""

from msgspec.structs import replace

import posecue


def outcomes(path, **options) -> list:
    """The events without their ids, and then any error's message."""
    found = []
    try:
        for event in posecue.scan(path, **options):
            found.append(replace(event, id=""))
    except posecue.PosecueError as error:
        found.append(str(error))
    return found
