"""Undoes the turn or mirroring that a video's display matrix describes."""

import math
from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np
from av.filter import Graph

from posecue.video.frame import Image


@dataclass(frozen=True, slots=True)
class Orientation:
    """To be upright, a picture is flipped top to bottom if mirrored, then turned anticlockwise."""

    degrees: int = 0
    is_mirrored: bool = False

    @classmethod
    def of(cls, decoded: av.VideoFrame) -> "Orientation":
        matrix = decoded.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(round(math.degrees(math.atan2(-b, a))), a * d < b * c)

    def matrix(self) -> list[int]:
        """The display matrix, in FFmpeg's fixed point."""
        angle, sign = math.radians(self.degrees), -1 if self.is_mirrored else 1
        cos, sin = round(2**16 * math.cos(angle)), round(2**16 * math.sin(angle))
        return [cos, -sin, 0, sign * sin, sign * cos, 0, 0, 0, 2**30]

    def upright(self, pixels: Image) -> Image:
        """A view, unless the angle is no right angle."""
        quarters = round(self.degrees / 90)
        turned = np.rot90(pixels[::-1] if self.is_mirrored else pixels, quarters)
        tilt = self.degrees - 90 * quarters
        return _tilted(turned, tilt) if tilt else turned


def _tilted(pixels: Image, degrees: int) -> Image:
    """At the same size, as players show it."""
    layout = "gray" if pixels.ndim == 2 else "bgr24"
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format=layout)
    graph = Graph()
    graph.threads = 1
    graph.link_nodes(
        graph.add_buffer(
            width=frame.width, height=frame.height, format=layout, time_base=Fraction(1)
        ),
        graph.add("rotate", str(-math.radians(degrees))),
        graph.add("buffersink"),
    ).configure()
    graph.vpush(frame)
    return np.asarray(graph.vpull().to_ndarray(format=layout), np.uint8)
