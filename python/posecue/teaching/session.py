"""One lesson before a running camera, from the countdown until the camera detects the action."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from queue import Empty, Full, Queue

import msgspec

from posecue.errors import PosecueError
from posecue.monitoring.camera import Camera, Glimpse
from posecue.teaching.lesson import Cancelled, Lesson, Outcome, learn_again
from posecue.teaching.repetitions import cut_repetitions
from posecue.teaching.requests import Request, Step
from posecue.teaching.workbook import Workbook
from posecue.video import Frame, Image
from posecue.video.writing import write_video

_LONGEST_SIDE = 640
_MOST_WAITING_FRAMES = 30
_POLL_SECONDS, _PATIENCE_SECONDS = 0.1, 15.0


class Session:
    """The request's name is one that `Workbook.check_new_name` gave."""

    def __init__(
        self, request: Request, workbook: Workbook, camera: Camera, tell: Callable[[Step], None]
    ) -> None:
        self._request, self._workbook, self._camera, self._tell = request, workbook, camera, tell
        self._frames: Queue[Frame] = Queue(_MOST_WAITING_FRAMES)
        self._has_seen_a_frame = False
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def run(self) -> Outcome:
        """Raises PosecueError if it fails or is cancelled, and then nothing has changed."""
        if self._request.again:
            return learn_again(self._workbook, self._request.name, self._progress)
        with self._workbook.opened() as scratch:
            lesson = Lesson(self._workbook, self._request.name, scratch, self._progress)
            lesson.check_kept_clips()
            recording, others = self._record(scratch)
            repetitions = cut_repetitions(recording, lesson.base, scratch, self._progress)
            if not self._request.force:
                lesson.check_is_new(repetitions)
            return lesson.learn(repetitions, others)

    def _record(self, folder: Path) -> tuple[Path, list[Path]]:
        request, recording, others = self._request, folder / "all.mp4", folder / "others.mp4"
        self._tell(Step("waiting", "Waiting for the camera"))
        with self._camera.tapped(self._take):
            for _, share in self._during(request.countdown):
                left = math.ceil((1 - share) * request.countdown)
                self._tell(Step("countdown", f"Get ready: {left}", share))
            words = f"Do “{request.name}” about four times, resting two seconds after each"
            if not self._film(recording, Step("recording", words), request.seconds, 0):
                raise PosecueError("the source ended before anything was recorded")
            words = "Now do other things: talk, stretch, shift about"
            # People go on for a moment after they are told to stop.
            step, wait = Step("others", words), min(2.0, request.countdown)
            has_others = request.other_seconds and self._film(
                others, step, request.other_seconds, wait
            )
        return recording, [others] if has_others else []

    def _film(self, path: Path, step: Step, seconds: float, wait: float) -> bool:
        """Returns whether there was anything to film."""

        def images() -> Iterator[tuple[float, Image]]:
            for frame, share in self._during(wait + seconds):
                self._tell(msgspec.structs.replace(step, share=share))
                if (elapsed := share * (wait + seconds) - wait) >= 0:
                    yield elapsed, frame.bgr(_LONGEST_SIDE)

        frames = images()
        if (first := next(frames, None)) is not None:
            write_video(path, chain([first], frames))
        return first is not None

    def _during(self, seconds: float) -> Iterator[tuple[Frame, float]]:
        """Frames with the share of the time that is over, until it all is or the source ends."""
        start = None
        while seconds and (frame := self._next_frame()):
            start = frame.time if start is None else start
            if frame.time - start >= seconds:
                return
            yield frame, (frame.time - start) / seconds

    def _next_frame(self) -> Frame | None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            self._check_not_cancelled()
            with suppress(Empty):
                return self._frames.get(timeout=_POLL_SECONDS)
            if self._camera.has_ended:
                return None
            # One that has been seen gets time to come back.
            if self._camera.fault and not self._has_seen_a_frame:
                break
        raise PosecueError(f"{self._camera.name}: {self._camera.fault or 'it gives no picture'}")

    def _take(self, glimpse: Glimpse) -> None:
        self._has_seen_a_frame = True
        with suppress(Full):
            self._frames.put_nowait(glimpse.frame)

    def _progress(self, stage: str, share: float) -> None:
        self._check_not_cancelled()
        self._tell(Step("training", stage, share))

    def _check_not_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled
