"""Writes a copy of a video with its trajectories: foreground in red, and background in blue."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.clips.describing import Describer, is_gap
from posecue.clips.model import ClipModel, Verdict
from posecue.drawing import draw_caption
from posecue.rendering import write_rendered
from posecue.video import Frame, Image

_RED, _BLUE = (40, 40, 255), (255, 130, 30)
_MOST_DRAWN = {True: 600, False: 900}  # of foreground, and of background
_SUBPIXEL_BITS = 4


def render(
    model: ClipModel, frames: Iterable[Frame], verdicts: Sequence[Verdict], destination: Path
) -> None:
    """A frame shows the trajectories that end in it, so the first few have none."""
    write_rendered(destination, _drawn(Describer(model.tracing, ()), frames, verdicts))


def _drawn(
    describer: Describer, frames: Iterable[Frame], verdicts: Sequence[Verdict]
) -> Iterator[tuple[float, Image]]:
    paths: dict[bool, Floats] = {}
    last, shown = None, 0
    for frame in frames:
        if is_gap(last, frame):
            paths = {}
        for _ in describer.push(last := frame):
            paths = {
                is_foreground: describer.paths(of_foreground=is_foreground) / describer.size
                for is_foreground in (False, True)
            }
        image = frame.bgr()
        for is_foreground, own in paths.items():
            every = len(own) // _MOST_DRAWN[is_foreground] + 1
            _draw_paths(image, own[::every], _RED if is_foreground else _BLUE)
        while shown + 1 < len(verdicts) and (verdicts[shown + 1].start or 0) <= frame.time + 1e-3:
            shown += 1
        for verdict in verdicts[shown : shown + 1]:
            draw_caption(image, f"{verdict.label} {verdict.scores[verdict.label]:.2f}")
        yield frame.time, image


def _draw_paths(image: Image, paths: Floats, colour: tuple[int, int, int]) -> None:
    """`paths` are in fractions of the frame."""
    points = ((paths * image.shape[1::-1] - 0.5) * (1 << _SUBPIXEL_BITS)).astype(np.int32)
    weight = max(1, round(min(image.shape[:2]) / 480))
    for strokes, thickness in ((points, weight), (points[:, [-1, -1]], 2 * weight)):
        lines = list(np.ascontiguousarray(strokes))
        cv2.polylines(image, lines, False, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
