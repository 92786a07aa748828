"""Chooses the workers: a cluster's if a scheduler is named, and else this machine's."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from pathlib import Path

from posecue.errors import UsageError
from posecue.execution.workers import Item, Result, Threads, Workers

_ADDRESS = re.compile(
    r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})"
    r"|inproc://[\w.-]+/[0-9]+/[0-9]+"  # a LocalCluster of threads
)

_cluster: ContextVar[Workers | None] = ContextVar("cluster", default=None)


def each(
    job: Callable[[Item], Result],
    items: Iterable[Item],
    reads: Callable[[Item], Path] | None = None,
) -> Iterator[Result]:
    """`Workers.each`, on this machine's cores unless it is called within `working_on`."""
    with ExitStack() as stack:
        yield from (_cluster.get() or stack.enter_context(Threads())).each(job, items, reads)


@contextmanager
def working_on(scheduler: str | None, cache: Path) -> Iterator[None]:
    """Meanwhile `each` uses that scheduler's workers, which must all reach the `cache` folder."""
    with ExitStack() as stack:
        if scheduler is not None:
            token = _cluster.set(stack.enter_context(open_cluster(scheduler, cache)))
            stack.callback(_cluster.reset, token)
        yield


def open_cluster(
    scheduler: str, cache: Path | None = None, should_stop: Callable[[], bool] = lambda: False
) -> Workers:
    """If told to stop while it connects, it gives workers that are good only for closing."""
    check_scheduler(scheduler)
    from posecue.execution.cluster import Cluster

    return Cluster(scheduler, cache, should_stop)


def check_scheduler(address: str) -> None:
    """Raises UsageError, without quoting it: a camera's URL is an easy thing to put here."""
    parts = _ADDRESS.fullmatch(address)
    if parts is None or not 0 < int(parts["port"] or 1) <= 65535:
        raise UsageError("a scheduler's address must look like tcp://127.0.0.1:8786")
    if not find_spec("distributed"):
        raise UsageError("a scheduler needs an extra: pip install 'posecue[dask]'")
