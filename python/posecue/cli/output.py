"""What the commands print: messages on standard output, all else on standard error."""

import io
import logging
import sys
import time
import traceback
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from posecue.events import Event, Status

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


def report(text: str) -> None:
    """Tells the user something, in one line on standard error."""
    _log.info("%s", text)


def print_live(message: "Event | Status", as_json: bool) -> None:
    """Prints a live message. People are spared the updates."""
    if as_json:
        print_json(message)
    elif message.type != "update":
        _print_dated(message, with_day=abs(time.time() - message.time) > _RECENT_SECONDS)


def print_logged(event: "Event", as_json: bool) -> None:
    """Prints an event from the log."""
    if as_json:
        print_json(event)
    else:
        _print_dated(event, with_day=True)


def print_scanned(event: "Event", as_json: bool) -> None:
    """Prints an action found in a file."""
    if as_json:
        print_json(event)
    else:
        span = span_text(event.start, event.time)
        print_line(f"{event.source}  {span}  {event.action}  score {event.score:.2f}")


def _print_dated(message: "Event | Status", with_day: bool) -> None:
    moment = time.strftime("%Y-%m-%d " * with_day + "%H:%M:%S", time.localtime(message.time))
    print_line(f"{moment}  {message.source}  {_describe(message)}")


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
    from msgspec.json import encode

    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(encode(message) + b"\n")
    sys.stdout.buffer.flush()


def print_line(text: str) -> None:
    print(one_line(text), flush=True)


def one_line(text: str) -> str:
    """Spells out the line breaks and terminal codes that a name may hold."""
    return "".join(repr(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)
