"""Turns matplotlib figures into PNG files, with no display and no global state left behind."""

import io
import warnings
from collections.abc import Callable

import matplotlib.style
from matplotlib.figure import Figure

MARK = "Made by posecue"

_DOTS_PER_INCH = 100
_MOST_PIXELS = 40e6
_LONGEST_SIDE = 30_000
_LONGEST_LABEL = 28


def png(draw: Callable[[], Figure]) -> bytes:
    """Text is taken literally, so an action's name may hold a dollar sign."""
    style = {"text.parse_math": False, "font.size": 9}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = draw()
        width, height = figure.get_size_inches()
        fitting = min((_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
        stream = io.BytesIO()
        figure.savefig(
            stream, format="png", dpi=min(_DOTS_PER_INCH, fitting), metadata={"Software": MARK}
        )
    return stream.getvalue()


def label(name: str) -> str:
    """A name on one line, short enough to leave room for its plot."""
    line = " ".join(name.split())
    return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"
