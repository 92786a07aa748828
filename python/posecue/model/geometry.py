"""The sizes that all of a model's templates share."""

from typing import Annotated

import msgspec
from msgspec import Meta

from posecue import _core

_LONGEST_ASPECT = 4
_SHORTEST_SIDE = 32

_Cells = Annotated[int, Meta(ge=1, le=12)]


class Geometry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Lengths are in root cells unless they say otherwise. A part's cells are half that size."""

    short_side: Annotated[int, Meta(ge=64, le=1024)] = 240  # of the working picture, in pixels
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

    def working_size(self, width: int, height: int) -> tuple[int, int]:
        """The size at which a frame is searched, in whole blocks of four pixels."""
        scale = self.short_side / max(min(width, height), max(width, height) / _LONGEST_ASPECT)
        across, down = (max(_SHORTEST_SIDE, 4 * round(n * scale / 4)) for n in (width, height))
        return across, down

    def snippet(self, size: tuple[int, int], *, keeps_history: bool = False) -> _core.Snippet:
        return _core.Snippet(
            *size, self.finest_cell, self.levels_per_octave, keeps_history=keeps_history
        )
