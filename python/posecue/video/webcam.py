"""Reads webcams. OpenCV is slow to import, so import this module only to use one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np

from posecue.errors import VideoError
from posecue.video.frame import Frame, Image
from posecue.video.pacing import UnixClock


@dataclass(frozen=True, slots=True)
class _ColourPicture:
    pixels: Image

    def luma(self) -> Image:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY), np.uint8)

    def bgr(self) -> Image:
        return self.pixels.copy()


def has_webcam(index: int) -> bool:
    """Whether this webcam gives a picture."""
    with _capture(index) as capture:
        return capture.grab()


def read_webcam(index: int, clock: UnixClock) -> Iterator[Frame]:
    """A webcam's frames, on Unix time. Always ends with a VideoError that says why."""
    with _capture(index) as capture:
        if not capture.isOpened():
            raise VideoError(f"webcam {index} is missing, busy or forbidden")
        while True:
            delivered, pixels = capture.read()
            if not delivered:
                raise VideoError(f"webcam {index} gives no picture")
            # Only some of OpenCV's back ends have timestamps, and a webcam's delay is steady.
            yield Frame(clock.now(), _ColourPicture(np.asarray(pixels, np.uint8)))


@contextmanager
def _capture(index: int) -> Iterator[cv2.VideoCapture]:
    # Otherwise each back end prints its own complaint about a missing camera.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(index)
    try:
        yield capture
    finally:
        capture.release()
