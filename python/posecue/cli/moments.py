"""Times as people type them."""

import re
import time
from datetime import date, datetime, timedelta

from posecue.errors import UsageError

HELP = "such as 2h, 14:30, 2027-01-31T14:30 or a Unix time"
_UNITS = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 604800}


def unix_time(text: str | None, *, day_end: bool = False) -> float | None:
    """Local time unless it names an offset.

    A date alone is its first moment, and a time of day is the last that has been. With `day_end`,
    they are its last moment, and today's.
    """
    if text is None:
        return None
    text = text.strip()
    if ago := re.fullmatch(rf"(\d{{1,9}}(?:\.\d+)?) ?({'|'.join(_UNITS)})(?: ago)?", text):
        return time.time() - float(ago[1]) * _UNITS[ago[2]]
    if re.fullmatch(r"(0|\d{9,10})(\.\d+)?", text):
        return float(text)
    if re.fullmatch(r"\d{11,}", text):
        raise UsageError("a Unix time is in seconds, not milliseconds")
    if re.fullmatch(r"\d?\d:\d\d(:\d\d)?", text):
        clock = "0" * (text[1] == ":") + text
        is_ahead = not day_end and clock > time.strftime("%H:%M:%S")
        text = f"{date.today() - timedelta(days=is_ahead)}T{clock}"
    elif day_end and re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        text += "T23:59:59.999999"
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise UsageError(f"a time must be written {HELP.replace('such as', 'like')}") from None
