"""Watches several sources at once, each on a thread of its own."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from posecue.camera import Camera
from posecue.errors import VideoError
from posecue.events import Event
from posecue.messaging import Publisher
from posecue.model import Model
from posecue.video.sources import Source

# Python runs signal handlers only when the main thread wakes.
_POLL_SECONDS = 0.1


def watch(
    sources: Sequence[Source], model: Model, publisher: Publisher, should_stop: Callable[[], bool]
) -> Generator[Event | VideoError, None, None]:
    """Publishes the sources' events until told to stop, or until only ended files are left.

    Yields each event once it is published, and the error of each file that fails. A slow reader
    of these delays neither detection nor publishing.
    """
    outcomes: SimpleQueue[Event | Exception | None] = SimpleQueue()
    abandoned = threading.Event()

    def run(camera: Camera) -> None:
        try:
            camera.run(lambda: abandoned.is_set() or should_stop())
        except Exception as error:
            outcomes.put(error)
        finally:
            outcomes.put(None)

    cameras = [Camera(source, model, publisher, outcomes.put) for source in sources]
    threads = [threading.Thread(target=run, args=[camera]) for camera in cameras]
    for thread in threads:
        thread.start()
    try:
        running = len(threads)
        while running:
            with suppress(Empty):
                outcome = outcomes.get(timeout=_POLL_SECONDS)
                if outcome is None:
                    running -= 1
                elif isinstance(outcome, Event | VideoError):
                    yield outcome
                else:
                    raise outcome
    finally:
        abandoned.set()
        for thread in threads:
            thread.join()
