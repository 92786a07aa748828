"""Tells from a camera's pictures whether it moves, or has been turned away or covered."""

import math

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.events import Outlook
from posecue.monitoring.plans import Plan

# Working pixels a frame, averaged over about two seconds. A webcam on a desk wobbles less.
_MOVING_PIXELS, _STEADY_PIXELS, _MOVING_FRAMES = 0.35, 0.2, 30
# Someone may stand in front of the camera for this long.
_PATIENCE_SECONDS = 5.0
_RENEWING_SECONDS = 60.0
_BLOCK, _TILES = 4, 6
# In grey levels between neighbouring blocks: the edges of a tile that shows something.
_SHARP = 3.0
_ALIKE = 0.5  # the correlation of a tile's edges with those that it had
# Shares of the tiles that showed something.
_FEW, _MOST = 0.15, 0.7


class Lookout:
    """Compares edges, which outlast a change of light, with those of the view that it knows."""

    def __init__(self) -> None:
        self._known: Floats | None = None
        self._known_at = -math.inf
        self._motion = 0.0
        self._is_moving = False
        self._fault: Outlook | None = None
        self._suspected: tuple[Outlook | None, float] = (None, 0.0)

    @property
    def outlook(self) -> Outlook:
        if self._is_moving and self._fault != "covered":
            return "moving"
        return self._fault or "steady"

    def feel(self, shift: tuple[float, float]) -> None:
        """Takes the camera's shift at each frame."""
        self._motion += (min(math.hypot(*shift), 1) - self._motion) / _MOVING_FRAMES
        self._is_moving = self._motion > (_STEADY_PIXELS if self._is_moving else _MOVING_PIXELS)

    def look(self, picture: Bytes, time: float) -> None:
        """Takes a picture at the working size, about once a second."""
        edges = _edges(picture)
        is_sharp = edges.std(axis=1) >= _SHARP
        fault: Outlook | None = None
        if self._known is None or self._known.shape != edges.shape:
            if is_sharp.sum() < 3:
                fault = "covered"
            else:
                self._known, self._known_at = edges, time
        else:
            was_sharp = self._known.std(axis=1) >= _SHARP
            alike = (_correlations(edges, self._known)[was_sharp] >= _ALIKE).mean()
            if alike < _FEW:
                fault = "covered" if is_sharp.sum() < _FEW * was_sharp.sum() else "turned"
            # Furniture and shadows move too, a little at a time.
            is_due = time >= self._known_at + _RENEWING_SECONDS
            if is_due and alike >= _MOST and is_sharp.sum() >= _MOST * was_sharp.sum():
                self._known, self._known_at = edges, time
        self._settle(fault, time)

    def _settle(self, fault: Outlook | None, time: float) -> None:
        if fault != self._suspected[0]:
            self._suspected = (fault, time)
        if fault is None or time - self._suspected[1] >= _PATIENCE_SECONDS:
            self._fault = fault


def note_on(outlook: Outlook, plan: Plan) -> str:
    """For people. Whatever was drawn or learned on one view does not fit another."""
    placed = {
        "zones": plan.rules.zones,
        "ignored areas": plan.rules.ignored,
        "scene maps": any(action.scene_map is not None for action in plan.model.actions),
    }
    names = " and ".join(name for name, has in placed.items() if has)
    return {
        "steady": "",
        "moving": "the camera is moving" + f", so its {names} may not fit" * bool(names),
        "turned": "the camera has been turned away"
        + f", so its {names} no longer fit" * bool(names),
        "covered": "the camera is covered, or it is dark",
    }[outlook]


def _edges(picture: Bytes) -> Floats:
    """[tile, place within it]"""
    rows, columns = (side // _BLOCK for side in picture.shape)
    sums = picture.reshape(rows, _BLOCK, -1).sum(axis=1, dtype=np.float32)
    blocks = sum(sums[:, offset::_BLOCK] for offset in range(_BLOCK)) / np.float32(_BLOCK**2)
    steps = np.hypot(np.diff(blocks, axis=0)[:, 1:], np.diff(blocks, axis=1)[1:])
    down, across = (rows - 1) // _TILES, (columns - 1) // _TILES
    tiles = steps[: down * _TILES, : across * _TILES].reshape(_TILES, down, _TILES, across)
    return tiles.transpose(0, 2, 1, 3).reshape(_TILES**2, -1)


def _correlations(one: Floats, other: Floats) -> Floats:
    one, other = (edges - edges.mean(axis=1, keepdims=True) for edges in (one, other))
    return (one * other).mean(axis=1) / (one.std(axis=1) * other.std(axis=1) + 1e-3)
