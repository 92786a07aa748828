"""What the commands print: messages on standard output, all else on standard error."""

import io
import logging
import os
import sys
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from posecue.names import one_line

if TYPE_CHECKING:
    from posecue.events import Event, Status

STDOUT = 1
_RECENT_SECONDS = 3600

_log = logging.getLogger("posecue")


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar replaces sys.stderr while it shows.
        with suppress(OSError):  # A full disk must not stop whoever complains of it.
            sys.stderr.write(f"posecue: {one_line(record.getMessage())}\n")
            if record.exc_info:
                traceback.print_exception(*record.exc_info)


def log_to_stderr() -> None:
    """Sets up both standard streams for a command."""
    _log.addHandler(_StderrHandler())
    _log.setLevel(logging.INFO)
    # It prints tracebacks for a lost scheduler, which posecue reports in a line.
    logging.getLogger("distributed.client").disabled = True
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def abandon_output() -> None:
    """What is printed from now on, or is still waiting, goes nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), STDOUT)


def finish_output() -> None:
    """Drops what a full disk refused, which Python would fail on again as it exits."""
    try:
        print(end="", flush=True)
    except OSError:
        abandon_output()


def report(text: str) -> None:
    """Tells the user something, in one line on standard error."""
    _log.info("%s", text)


def print_live(message: "Event | Status", as_json: bool) -> None:
    """Prints a live message. People are spared the updates."""
    if as_json:
        print_json(message)
    elif message.type != "update":
        print_line(_dated(message, with_day=abs(time.time() - message.time) > _RECENT_SECONDS))


def print_logged(events: Iterable["Event"], as_json: bool) -> None:
    """Prints events from the log. There may be a million, so they are not flushed one by one."""
    try:
        if as_json:
            _write_json(events)
        else:
            sys.stdout.writelines(f"{one_line(_dated(event, with_day=True))}\n" for event in events)
    finally:
        sys.stdout.flush()


def print_scanned(event: "Event", as_json: bool) -> None:
    """Prints an action found in a file."""
    if as_json:
        print_json(event)
    else:
        span = span_text(event.start, event.time)
        print_line(f"{event.source}  {span}  {event.action}  score {event.score:.2f}")


def _dated(message: "Event | Status", with_day: bool) -> str:
    moment = time.strftime("%Y-%m-%d " * with_day + "%H:%M:%S", time.localtime(message.time))
    return f"{moment}  {message.source}  {_describe(message)}"


def _describe(message: "Event | Status") -> str:
    if message.type == "status":
        rates = f"{message.input_fps:.0f} fps, {message.dropped} dropped"
        faults = {
            "view": message.view_note,
            "log": message.log_error,
            "evidence": message.evidence_error,
        }
        notes = "".join(f"; {name}: {fault}" for name, fault in faults.items() if fault)
        return f"{message.state} ({message.reason or rates}{notes})"
    change = "started" if message.type == "start" else "ended"
    length = f" after {message.time - message.start:.1f} s" if message.type == "end" else ""
    zones = f"  in {', '.join(message.zones)}" if message.zones else ""
    note = "  (interrupted)" if message.interrupted else ""
    return f"{message.action} {change}{length}  score {message.score:.2f}{zones}{note}"


def span_text(start: float, end: float) -> str:
    return f"{_minutes(start)} - {_minutes(end)}"


def _minutes(seconds: float) -> str:
    minutes, tenths = divmod(round(10 * seconds), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def print_json(message: object) -> None:
    _write_json([message])
    sys.stdout.flush()


def _write_json(messages: Iterable[object]) -> None:
    from msgspec.json import encode

    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.writelines(encode(message) + b"\n" for message in messages)


def print_line(text: str) -> None:
    print(one_line(text), flush=True)
