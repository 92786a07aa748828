"""Turns frames into descriptors as they come."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from posecue import _core
from posecue.arrays import Bytes, Floats
from posecue.clips.channels import POINTS, Rows, context_name
from posecue.clips.fundamental import STILL, camera_motion, parallax_matrix
from posecue.clips.settings import Tracing
from posecue.detection.clock import LONGEST_STEP_SECONDS
from posecue.model import Geometry
from posecue.video import Frame

# Every frame up to 30 a second and every second one at 50 or 60, with room for uneven timestamps.
_SHORTEST_STEP_SECONDS = 0.024
_LEAST_SPREAD = 4.0  # pixels


class Describer:
    """Gives the rows of the named streams, for each frame once its trajectories are complete."""

    def __init__(self, tracing: Tracing, streams: Collection[str]) -> None:
        self._tracing, self._streams = tracing, streams
        self._tracer: _core.Tracer | None = None
        self._last: Frame | None = None
        self._has_traced = False
        self.size = (0, 0)  # of the working picture

    def describe(self, frames: Iterable[Frame]) -> Iterator[Rows]:
        for frame in frames:
            yield from self.push(frame)
        yield from self.finish()

    def push(self, frame: Frame) -> Iterator[Rows]:
        """A pause, a jump or a new size cuts the trajectories off."""
        last = self._last
        if last and 0 <= frame.time - last.time < _SHORTEST_STEP_SECONDS:
            return
        luma = frame.luma()
        size = Geometry().working_size(luma.shape[1], luma.shape[0])
        if is_gap(last, frame) or size != self.size:
            yield from self.finish()
        if self._tracer is None:
            settings = asdict(self._tracing)
            del settings["fewest_steps"]
            self._tracer, self.size = _core.Tracer(*size, **settings), size
        self._last = frame
        if not self._tracer.push(luma):
            return
        matches = self._tracer.matches()
        if (matrix := parallax_matrix(matches[:, :4], matches[:, 4:], size[0])) is not None:
            self._tracer.allow_parallax(matrix.ravel().tolist())
        if self._tracer.held == self._tracing.steps:
            yield self._trace(self._tracer)

    def finish(self) -> Iterator[Rows]:
        """Of the trajectories that the end cuts off. The describer can be used again."""
        while (tracer := self._tracer) and tracer.held >= (
            self._tracing.fewest_steps if self._has_traced else 1
        ):
            yield self._trace(tracer)
        self._tracer, self._last, self._has_traced = None, None, False

    def paths(self, *, of_foreground: bool) -> Floats:
        """Those of the rows just given, as [trajectory, frame, x and y] in working pixels."""
        assert self._tracer
        return self._tracer.paths(of_foreground)

    def _trace(self, tracer: _core.Tracer) -> Rows:
        self._has_traced = True
        places, tubes, scene_places, sifts, first_steps = tracer.trace()
        rows = {"tubes": np.hstack([self._tube_places(places), tubes])}
        scene = np.hstack([_bytes(scene_places[:, :3] * self._place_gains()), sifts])
        for points in POINTS:
            if (name := context_name("sift", points)) in self._streams:
                rows[name] = _among(points, scene, scene_places[:, 3])
            if (name := context_name("camera", points)) in self._streams:
                matches = _among(points, first_steps[:, :4], first_steps[:, 4])
                change = (camera_motion(matches, self.size) - STILL).reshape(1, 9)
                # Rooted, as most motions are tiny and a few are large.
                rows[name] = _bytes(128 + 256 * np.sign(change) * np.sqrt(np.abs(change)))
        return {name: rows[name] for name in self._streams}

    def _place_gains(self) -> Floats:
        return np.divide(256, (*self.size, self._tracing.scales))

    def _tube_places(self, places: Floats) -> Bytes:
        columns = np.zeros((len(places), 6))
        if len(places):
            offsets = places[:, :2] - places[:, :2].mean(axis=0)
            spread = np.sqrt(np.square(offsets).mean(axis=0)) + _LEAST_SPREAD
            columns[:, [0, 1, 4]] = places[:, :3] * self._place_gains()
            columns[:, 2:4] = 128 + 40 * offsets / spread
            columns[:, 5] = 32 * np.log1p(places[:, 3])
        return _bytes(columns)


def is_gap(last: Frame | None, frame: Frame) -> bool:
    """Whether the difference between two frames cannot be read as motion."""
    return last is not None and not (
        frame.segment == last.segment and 0 <= frame.time - last.time <= LONGEST_STEP_SECONDS
    )


def _among(points: str, values: NDArray[Any], is_foreground: Floats) -> NDArray[Any]:
    return values if points == "all" else values[(is_foreground > 0) == (points == "foreground")]


def _bytes(values: Floats) -> Bytes:
    return values.clip(0, 255).astype(np.uint8)
