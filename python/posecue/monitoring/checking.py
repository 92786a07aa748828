"""Tries each camera once."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import msgspec

from posecue.detection.clock import FEWEST_FPS
from posecue.errors import VideoError, WorkerFileError
from posecue.execution import Threads, open_cluster
from posecue.video.sources import Source, probe

_AT_ONCE = 32


class Check(msgspec.Struct, frozen=True, kw_only=True):
    source: str
    ok: bool
    reason: str = ""
    width: int = 0
    height: int = 0
    fps: float = 0.0


def check_sources(sources: Sequence[Source], scheduler: str | None = None) -> Iterator[Check]:
    """Call it on the main thread. With a scheduler, its workers try the sources that they can."""
    for source in sources:
        source.prepare()
    with ExitStack() as stack:
        here = on_workers = stack.enter_context(Threads(_AT_ONCE)).prepare(_check)
        if scheduler is not None:
            on_workers = stack.enter_context(open_cluster(scheduler)).prepare(_check)
        checks = [(on_workers if s.is_portable else here)(s, s.file) for s in sources]
        for source, check in zip(sources, checks, strict=True):
            try:
                yield check.result()
            except WorkerFileError as error:
                yield Check(source=source.name, ok=False, reason=str(error))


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
