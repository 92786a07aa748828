"""Edits that leave JSON, XML and arrays well formed, and edits of bytes that do not."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from fuzzing.choices import Choices
from posecue.arrays import Floats

_NUMBERS = (
    *(
        0,
        1,
        -1,
        2,
        3,
        4,
        8,
        9,
        10,
        11,
        12,
        13,
        64,
        1024,
        59_999,
        -59_999,
        65_536,
    ),
    *(999_999_999, 2**31, 2**63, -(2**63) - 1, 10**400, 0.5, -0.5, 900_000, 1e-9, 1e-320, 1e38),
    *(1e200, 1.7e308, -1.7e308, math.inf, -math.inf, math.nan),
)
_WORDS = (
    *("", " ", ".", "..", "\\", "\0", "\n", "\x1b[2J", "\ud800", "é動", "²", "٣", "x" * 5000),
    *("9" * 5000, "none", "true", "nan", "1e999", "1,2;3", "step=0", "step=3", "a.mp4", "b.mp4"),
    *("person", "wave", "Wave", "cup", "action", "nose", "words", "fisher", "camera", "sift_all"),
)
_OTHERS = (None, True, False, [], {}, [[]], [None], {"": None})
_TAGS = ("box", "polygon", "points", "skeleton", "mask", "ellipse", "attribute", "task", "job")
_DTYPES = ("f2", ">f4", "f8", "g", "i4", "c8", "U2", "O")
_ARRAY_VALUES = (0, 1, -1, 0.5, -0.5, 1e-9, 1e-6, 1e-40, 30, -30, 6e4, -6e4, math.inf, math.nan)
_SNIPPETS = (
    b"\xff" * 8,
    b"\0" * 4,
    b"[" * 3000,
    b"(" * 300,
    b"-" * 5000,
    b"()",
    b"\xef\xbb\xbf",
    b"&#0;",
)


def edit_bytes(content: bytes, choices: Choices) -> bytes:
    """Favours both ends, where headers and a zip's directory lie."""
    offset = choices.below(min(len(content), choices.of([128, 4096, 1 << 24])))
    at = len(content) - offset if choices.one_in(2) else offset
    new = choices.of(_SNIPPETS) if choices.one_in(3) else bytes([choices.below(256)])
    replaced = choices.of([len(new), len(new), len(new), 0, 20, len(content)])
    return content[:at] + new + content[at + replaced :]


def edit_json(document: Any, choices: Choices) -> None:
    slots = list(_slots(document))
    if not slots:
        return
    holder, key = choices.of(slots)
    other_holder, other_key = choices.of(slots)
    match choices.below(10):
        case 0:
            del holder[key]
        case 1:
            holder[key] = deepcopy(other_holder[other_key])
        case 2 if isinstance(holder, list):
            holder += [deepcopy(holder[key]) for _ in range(choices.of([1, 1, 8]))]
        case 2:
            holder[choices.of([*_WORDS, str(other_key)])] = holder.pop(key)
        case 3:
            holder[key] = deepcopy(choices.of([*_NUMBERS, *_WORDS, *_OTHERS]))
        case _:
            holder[key] = _of_the_same_type(holder[key], choices)


def _slots(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def _of_the_same_type(value: Any, choices: Choices) -> Any:
    match value:
        case bool():
            return not value
        case int() | float():
            return choices.of(_NUMBERS)
        case str():
            return choices.of([*_WORDS, value + choices.of(_WORDS), choices.of(_WORDS) + value])
        case list():
            return choices.of([[], value[::-1], [_of_the_same_type(v, choices) for v in value]])
    return {}


def edit_xml(root: Element, choices: Choices) -> None:
    elements = list(root.iter())
    element, other = choices.of(elements), choices.of(elements)
    text = str(choices.of(_WORDS if choices.one_in(3) else _NUMBERS))
    match choices.below(10):
        case 0 if len(element):
            element.remove(choices.of(element))
        case 1:
            element.append(deepcopy(other))
        case 2:
            element.tag = choices.of([*_TAGS, other.tag])
        case 3 if element.attrib:
            del element.attrib[choices.of(list(element.attrib))]
        case 4:
            element.attrib |= other.attrib
        case 5 if len(element):
            element[:] = [] if choices.one_in(2) else [*element, *deepcopy(element)]
        case _ if element.attrib and not (element.text and choices.one_in(2)):
            name = choices.of(list(element.attrib))
            element.set(name, f"{text},{text}" if name == "points" else text)
        case _:
            element.text = text


def array_edit(choices: Choices) -> Callable[[Floats], Floats]:
    value, place, kind = choices.of(_ARRAY_VALUES), choices.below(1 << 16), choices.of(_DTYPES)
    edits: list[Callable[[Floats], Floats]] = [
        *[lambda array: np.full_like(array, value)] * 6,
        *[lambda array: array * value] * 2,
        lambda array: np.where(np.indices(array.shape).sum(axis=0) == place % 5, value, array),
        lambda array: array.astype(kind),
        lambda array: [array.T, array[None], array[1:], array[::-1]][place % 4],
    ]
    return choices.of(edits)
