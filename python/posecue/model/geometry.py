"""The sizes that all of a model's templates share."""

from numbers import Integral
from typing import Annotated

import msgspec
from msgspec import Meta

from posecue import _core
from posecue.errors import UsageError

_FEWEST_LINES, _MOST_LINES = 64, 1024
_LONGEST_ASPECT = 4
_SHORTEST_SIDE = 32

_Cells = Annotated[int, Meta(ge=1, le=12)]


class Geometry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Lengths are in root cells unless they say otherwise. A part's cells are half that size."""

    # Of the working picture, in pixels.
    short_side: Annotated[int, Meta(ge=_FEWEST_LINES, le=_MOST_LINES)] = 240
    finest_cell: Annotated[float, Meta(ge=2, le=8)] = 3.2  # in working pixels
    levels_per_octave: Annotated[int, Meta(ge=1, le=10)] = 3
    root_width: _Cells = 8
    root_height: _Cells = 11
    neck_row: Annotated[float, Meta(ge=0, lt=12)] = 3.5  # the neck lies midway across
    torso: Annotated[float, Meta(ge=0.5, le=12)] = 3.0  # from neck to pelvis
    reach: Annotated[int, Meta(ge=0, le=4)] = 2  # a part's furthest displacement, in its cells
    rotations: Annotated[
        tuple[Annotated[float, Meta(ge=-180, le=180)], ...], Meta(min_length=1, max_length=9)
    ] = (0.0,)  # of parts, in degrees; (0, -20, 20) costs half as much again, and finds no more

    @property
    def neck(self) -> tuple[float, float]:
        return self.root_width / 2, self.neck_row

    def at_size(self, lines: int) -> "Geometry":
        if not (isinstance(lines, Integral) and _FEWEST_LINES <= lines <= _MOST_LINES):
            raise UsageError(
                f"the working size must be {_FEWEST_LINES} to {_MOST_LINES} lines, not {lines!r}"
            )
        return msgspec.structs.replace(self, short_side=int(lines))

    def working_size(self, width: int, height: int) -> tuple[int, int]:
        """The size at which a frame is searched, in whole blocks of four pixels."""
        scale = self.short_side / max(min(width, height), max(width, height) / _LONGEST_ASPECT)
        across, down = (max(_SHORTEST_SIDE, 4 * round(n * scale / 4)) for n in (width, height))
        return across, down

    def snippet(
        self, size: tuple[int, int], *, keeps_history: bool = False, steadies: bool = True
    ) -> _core.Snippet:
        return _core.Snippet(
            *size,
            self.finest_cell,
            self.levels_per_octave,
            keeps_history=keeps_history,
            steadies=steadies,
        )
