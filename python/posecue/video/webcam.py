"""Reads webcams. OpenCV is slow to import, so import this module only to use one."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from posecue.errors import VideoError
from posecue.video.frame import Frame, Image, fitted
from posecue.video.pacing import UnixClock

_DEVICES = Path("/dev")


@dataclass(frozen=True, slots=True)
class _ColourPicture:
    pixels: Image

    def luma(self) -> Image:
        return np.asarray(cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY), np.uint8)

    def bgr(self, longest_side: int | None = None) -> Image:
        size = fitted(self.pixels.shape[1], self.pixels.shape[0], longest_side)
        return np.asarray(cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def has_webcam(index: int) -> bool:
    """Whether this webcam gives a picture."""
    capture = _open_capture(index)
    try:
        return capture.grab()
    finally:
        capture.release()


class Webcam:
    """The webcam with an index, which each read opens anew unless `open` has done so."""

    def __init__(self, index: int) -> None:
        self._index = index
        self._opened: cv2.VideoCapture | None = None

    def open(self) -> None:
        """Call it on the main thread: only there can macOS ask for permission."""
        self._opened = self._opened or _open_capture(self._index)

    def read(self, clock: UnixClock) -> Iterator[Frame]:
        """Its frames, on Unix time. Always ends with a VideoError that says why."""
        capture, self._opened = self._opened or _open_capture(self._index), None
        has_delivered = False
        try:
            while (result := capture.read())[0]:
                has_delivered = True
                # Only some of OpenCV's back ends have timestamps, and a webcam's delay is steady.
                yield Frame(clock.now(), _ColourPicture(np.asarray(result[1], np.uint8)))
        finally:
            capture.release()
        fault = "gives no picture" if has_delivered else _why_unusable(self._index)
        raise VideoError(f"webcam {self._index} {fault}")


def _open_capture(index: int) -> cv2.VideoCapture:
    # Otherwise each back end prints its own complaint about a missing camera.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(index)
    # Uncompressed, USB 2 carries few frames a second. A webcam without MJPG keeps its format.
    with suppress(cv2.error):
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return capture


def _why_unusable(index: int) -> str:
    """OpenCV does not say."""
    if sys.platform != "linux":
        return "is missing, busy or forbidden; see the system's privacy settings for the camera"
    device = _DEVICES / f"video{index}"
    if not device.exists():
        return f"is missing: there is no {device}"
    if not os.access(device, os.R_OK | os.W_OK):
        return f"is forbidden: no permission for {device}; add this user to the video group"
    return f"is busy: another program is using {device}, unless that device is no camera"
