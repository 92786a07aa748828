"""Makes calls that only a Dask worker of this build will open."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from distributed import Client, Future

from posecue.errors import ClusterError
from posecue.execution.build import build_name
from posecue.execution.packing import packed
from posecue.execution.remote import checked, shares_cache, unshared_cache

ANSWER_SECONDS = 10


def within_time(client: Client, ask: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Raises TimeoutError if the other side hangs."""
    return client.sync(ask, *arguments, callback_timeout=ANSWER_SECONDS, **options)


def check_workers(
    client: Client, cache_marker: Path | None = None, addresses: list[str] | None = None
) -> None:
    """Raises ClusterError for a worker that has another build or does not share the cache."""
    call = _sealed(partial(shares_cache, cache_marker))
    with suppress(TimeoutError):  # Each task checks again.
        answers = within_time(
            client, client.run, pickle.loads, call, workers=addresses, on_error="return"
        )
        for address, answer in sorted(answers.items()):
            if error := refusal(f"worker {address}", answer):
                raise error
            if cache_marker and answer is False:
                raise unshared_cache(cache_marker, f"worker {address}")


def submit_sealed(
    client: Client, call: Callable[[], object], key: str, **options: Any
) -> "Future[Any]":
    """Dask sees only the key and some bytes. So it can show nothing of the call, its scheduler
    needs no posecue, and a worker without one fails the task and not its connection."""
    return client.submit(pickle.loads, _sealed(call), key=key, **options)


def refusal(worker: str, answer: object) -> ClusterError | None:
    """If that is what a sealed call returned or raised."""
    if isinstance(answer, ImportError):
        answer = f"another version of posecue or none ({answer})"
    if not isinstance(answer, str):
        return None
    return ClusterError(f"{worker} has {answer}; install {build_name()} there, and restart it")


def _sealed(call: Callable[[], object]) -> bytes:
    """Unpickling it makes the call."""

    class Checked:
        def __reduce__(self) -> tuple[object, ...]:
            return checked, (build_name(), packed(call))

    return pickle.dumps(Checked())
