"""Draws events on a picture. OpenCV is slow to import, so import this module only to draw."""

import zlib
from collections.abc import Iterable

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.events import Box, Event
from posecue.video import Image

_Point = tuple[int, int]
_Colour = tuple[int, int, int]

# BGR, all light enough for black text.
_PALETTE = (
    (0, 159, 255),
    (255, 200, 86),
    (120, 220, 0),
    (66, 228, 240),
    (220, 140, 255),
    (110, 110, 255),
    (220, 230, 60),
)
_FLOW_COLOUR, _FLOW_STRETCH, _LEAST_FLOW = (80, 255, 190), 2, 0.3
_BLACK = (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_events(image: Image, events: Iterable[Event]) -> None:
    """Draws each event's box, parts, action and score on a contiguous BGR image, in place."""
    unit = _unit(image)
    for event in events:
        colour = _PALETTE[zlib.crc32(event.action.encode()) % len(_PALETTE)]
        for part in event.parts.values():
            cv2.rectangle(image, *_corners(part, image), colour, max(1, round(unit / 2)))
        top_left, bottom_right = _corners(event.box, image)
        cv2.rectangle(image, top_left, bottom_right, colour, round(1.5 * unit))
        _draw_label(image, f"{event.action} {event.score:.2f}", top_left, colour, unit)


def draw_caption(image: Image, text: str) -> None:
    """In the top left corner, in place."""
    _draw_label(image, text, (0, 0), _PALETTE[3], _unit(image))


def draw_flow(image: Image, flow: Floats) -> None:
    """Draws a stroke along the motion of every second block of [row, column, x and y], in place."""
    block = np.divide(image.shape[1::-1], flow.shape[1::-1])
    rows, columns = np.nonzero(np.hypot(*flow[::2, ::2].transpose(2, 0, 1)) >= _LEAST_FLOW)
    heads = (2 * np.column_stack([columns, rows]) + 0.5) * block
    tails = heads - flow[2 * rows, 2 * columns] * block * _FLOW_STRETCH / 4
    weight = max(1, round(min(image.shape[:2]) / 480))
    strokes = np.stack([tails, heads], axis=1).round().astype(np.int32)
    cv2.polylines(image, list(strokes), False, _FLOW_COLOUR, weight, cv2.LINE_AA)
    cv2.polylines(
        image,
        list(strokes[:, 1:].repeat(2, axis=1)),
        False,
        _FLOW_COLOUR,
        2 * weight + 1,
        cv2.LINE_AA,
    )


def to_jpeg(image: Image, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _unit(image: Image) -> float:
    return max(1.0, min(image.shape[:2]) / 320)


def _corners(box: Box, image: Image) -> tuple[_Point, _Point]:
    right, bottom = image.shape[1] - 1, image.shape[0] - 1
    x0, y0, x1, y1 = box
    return (round(x0 * right), round(y0 * bottom)), (round(x1 * right), round(y1 * bottom))


def _draw_label(image: Image, text: str, corner: _Point, colour: _Colour, unit: float) -> None:
    """Puts the text above the corner, or as near to there as the image allows."""
    scale, weight, margin = 0.4 * unit, max(1, round(unit / 2)), round(2 * unit)
    (text_width, ascent), descent = cv2.getTextSize(text, _FONT, scale, weight)
    width, height = text_width + 2 * margin, ascent + descent + margin
    left = max(0, min(corner[0], image.shape[1] - width))
    top = max(0, corner[1] - height)
    cv2.rectangle(image, (left, top), (left + width, top + height), colour, cv2.FILLED)
    origin = (left + margin, top + margin + ascent)
    cv2.putText(image, text, origin, _FONT, scale, _BLACK, weight, cv2.LINE_AA)
