"""Reads the shapes of a CVAT track."""

import math
from xml.etree.ElementTree import Element

from posecue.datasets.drafts import Point
from posecue.datasets.joints import check_skeleton
from posecue.datasets.names import folded
from posecue.datasets.problems import DataError
from posecue.datasets.sightings import enclosing
from posecue.events import Box


def is_outside(shape: Element) -> bool:
    """A skeleton has no flag of its own, and is outside when all its points are."""
    if shape.get("outside", "0").lower() in ("1", "true"):
        return True
    return shape.tag == "skeleton" and all(map(is_outside, shape.findall("points")))


def attributes_of(shape: Element) -> dict[str, str]:
    return {folded(own.get("name", "")): own.text or "" for own in shape.findall("attribute")}


def points_of(shape: Element) -> dict[str, Point | None]:
    points = {
        own.get("label", ""): None if is_outside(own) else _vertices(own)[0]
        for own in shape.findall("points")
    }
    if points:
        check_skeleton(points)
    return points


def box_of(shape: Element) -> Box | None:
    """The upright box around a shape."""
    match shape.tag:
        case "skeleton":
            return None
        case "polygon":
            return enclosing(_vertices(shape))
        case "mask":
            x, y, width, height = _numbers(shape, "left", "top", "width", "height")
            return x, y, x + width, y + height
        case "ellipse":
            x, y, rx, ry = _numbers(shape, "cx", "cy", "rx", "ry")
            return _turned((x - rx, y - ry, x + rx, y + ry), shape)
        case "box":
            x0, y0, x1, y1 = _numbers(shape, "xtl", "ytl", "xbr", "ybr")
            return _turned((x0, y0, x1, y1), shape)
    raise DataError(f"a <{shape.tag}> cannot be used; draw a rectangle, polygon or skeleton")


def _turned(box: Box, shape: Element) -> Box:
    angle = math.radians(_number("rotation", shape.get("rotation", "0")))
    x0, y0, x1, y1 = box
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    wider = ((x1 - x0) * (cos - 1) + (y1 - y0) * sin) / 2
    taller = ((y1 - y0) * (cos - 1) + (x1 - x0) * sin) / 2
    return x0 - wider, y0 - taller, x1 + wider, y1 + taller


def _vertices(shape: Element) -> list[Point]:
    pairs = (pair.partition(",") for pair in shape.get("points", "").split(";"))
    return [(_number("points", x), _number("points", y)) for x, _, y in pairs]


def _numbers(shape: Element, *names: str) -> list[float]:
    return [_number(name, shape.get(name, "")) for name in names]


def _number(name: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise DataError(f"`{name}` must be a number, not {text[:20]!r}")
    return number
