"""Turns a piece into steps, in the same way in this process and in a worker."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from posecue.detection.steps import Step
from posecue.errors import VideoError
from posecue.model import Model
from posecue.pipeline import FrameStepper
from posecue.scanning.pieces import WARM_UP_SECONDS, Piece
from posecue.video import Frame, VideoFile

# An index gives the time at which a key frame is decoded, which may be before it is shown.
_SEEKING_SLACK_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Seam:
    """The first frame after a cut. If the pieces on both sides agree on it, the seek was exact."""

    time: float
    checksum: int

    @classmethod
    def at(cls, frame: Frame) -> "Seam":
        return cls(frame.time, zlib.crc32(frame.luma().tobytes()))


class Irregularity:
    """Damage or a clock jump. What follows depends on all that came before, so seeks mislead."""


Finding = Step | Seam | Irregularity | VideoError


def read_piece(
    model: Model, piece: Piece, should_stop: Callable[[], bool] = lambda: False
) -> Iterator[Finding]:
    """Its steps, with a seam for each cut that it meets. An irregularity or an error comes last."""
    stepper = FrameStepper(model)
    is_cut = piece.origin is not None
    awaits_seam = is_cut and piece.start > 0
    warm_up = piece.start - WARM_UP_SECONDS
    try:
        with VideoFile(piece.path, name=piece.source) as video:
            if piece.origin is not None and awaits_seam:
                video.seek(warm_up + _SEEKING_SLACK_SECONDS, piece.origin)
            for frame in video:
                if should_stop():
                    return
                if is_cut and not video.is_regular:
                    yield Irregularity()
                    return
                if awaits_seam and frame.time >= piece.start:
                    awaits_seam = False
                    yield Seam.at(frame)
                if frame.time >= piece.stop:
                    yield Seam.at(frame)
                    return
                step = stepper.step(frame) if frame.time >= warm_up else None
                if step and step.time >= piece.start:
                    yield step
    except VideoError as error:
        yield error
