"""Reads video files, dropping no frame and noticing when one is cut short."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import av

from posecue.errors import VideoError
from posecue.names import printable_path
from posecue.redaction import hide_secrets
from posecue.video.decoding import Decoder
from posecue.video.extent import Extent
from posecue.video.frame import Frame
from posecue.video.pacing import UnixClock
from posecue.video.paths import StrPath, ffmpeg_path, path_exists
from posecue.video.playing import play_recording
from posecue.video.size_limit import DECODER_OPTIONS
from posecue.video.tape import Tape


def read_file(path: StrPath) -> Iterator[Frame]:
    """Every frame of a file, timed from the first. After what is readable, raises VideoError."""
    with VideoFile(path) as video:
        yield from video


def play_file(path: StrPath, tape: Tape | None, clock: UnixClock) -> Iterator[Frame]:
    """Like `read_file`, but at the file's own pace and on Unix time."""
    with VideoFile(path) as video:
        yield from video.play(clock, tape)


class VideoFile:
    """An open video file. Iterate over it once for its frames."""

    def __init__(self, path: StrPath, *, name: str | None = None) -> None:
        """Errors call it `name`, or else by its path."""
        self._name = name or printable_path(path)
        if not path_exists(path):
            raise VideoError(f"{hide_secrets(self._name)}: no such file")
        with self._naming_errors():
            if Path(path).is_file() and Path(path).stat().st_size == 0:
                raise VideoError("the file is empty")
            self._container = av.open(ffmpeg_path(path), options=DECODER_OPTIONS)
            try:
                self._decoder = Decoder(self._container)
            except VideoError:
                self._container.close()
                raise
        tags = {key.lower(): value for key, value in self._container.metadata.items()}
        self.comment = tags.get("comment", "")
        self._extent = Extent(self._container, self._decoder)
        self.seconds = self._extent.declared_seconds

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        with self._naming_errors():
            for packet in self._extent.video_packets():
                yield from self._decoder.decode(packet)
            self._extent.check_whole()

    def play(self, clock: UnixClock, tape: Tape | None) -> Iterator[Frame]:
        """Iterates at the file's own pace, on Unix time."""
        with self._naming_errors():
            yield from play_recording(self._extent, self._decoder, clock, tape)

    @property
    def is_regular(self) -> bool:
        """Whether no frame so far was damaged, or needed its time repaired."""
        return self._decoder.timeline.is_regular and not self._decoder.damage.breaks

    def key_frames(self, seconds_apart: float) -> tuple[float, list[float]]:
        """The first frame's timestamp, and the times of later key frames at least this far apart.

        There are none without an index or a steady clock. This uses up the file's one iteration.
        """
        stream = self._decoder.stream
        next(iter(self))
        origin = self._decoder.timeline.origin
        if origin is None or self._decoder.clock_may_jump or not stream.time_base:
            return 0.0, []
        self.seek(0.0, origin)  # Matroska's index is read at the first seek.
        entries, times = stream.index_entries, [0.0]
        while True:
            stamp = math.ceil((origin + times[-1] + seconds_apart) / stream.time_base)
            if (found := entries.search_timestamp(stamp, backward=False)) < 0:
                return origin, times[1:]
            times.append(float(entries[found].timestamp * stream.time_base) - origin)

    def seek(self, time: float, origin: float) -> None:
        """Makes the frames begin at a key frame up to this time. See `key_frames` for `origin`."""
        stream = self._decoder.stream
        self._decoder.timeline.origin = origin
        with self._naming_errors():
            self._container.seek(round((origin + time) / (stream.time_base or 1)), stream=stream)

    @contextmanager
    def _naming_errors(self) -> Iterator[None]:
        try:
            yield
        except VideoError as error:
            raise VideoError(f"{self._name}: {error}") from None
        except (av.InvalidDataError, av.EOFError):
            raise VideoError(f"{self._name}: not a video, or damaged or cut short") from None
        except (av.FFmpegError, OSError) as error:
            raise VideoError(f"{self._name}: {error.strerror}") from None
