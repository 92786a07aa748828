"""Tries each camera once."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import msgspec

from posecue.detection.clock import FEWEST_FPS
from posecue.errors import VideoError
from posecue.video.sources import Source, probe

_AT_ONCE = 32


class Check(msgspec.Struct, frozen=True, kw_only=True):
    source: str
    ok: bool
    reason: str = ""
    width: int = 0
    height: int = 0
    fps: float = 0.0


def check_sources(sources: Sequence[Source]) -> Iterator[Check]:
    """Call it on the main thread."""
    for source in sources:
        source.prepare()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        yield from pool.map(_check, sources)


def _check(source: Source) -> Check:
    try:
        seen = probe(source)
    except VideoError as error:
        return Check(source=source.name, ok=False, reason=str(error))
    is_slow = seen.fps < FEWEST_FPS
    return Check(
        source=source.name,
        ok=not is_slow,
        reason="too slow; detection needs 5 frames a second" if is_slow else "",
        width=seen.width,
        height=seen.height,
        fps=round(seen.fps, 1),
    )
