"""Reads video files, dropping no frame and noticing when one is cut short."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import av

from posecue.errors import VideoError
from posecue.redaction import hide_secrets
from posecue.video.decoding import Decoder
from posecue.video.frame import Frame
from posecue.video.paths import StrPath, ffmpeg_path, path_exists, printable_path

_DURATION_SLACK_SECONDS = 0.5


def read_file(path: StrPath) -> Iterator[Frame]:
    """Every frame of a file, timed from the first. After what is readable, raises VideoError."""
    with VideoFile(path) as video:
        yield from video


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
            self._container = av.open(ffmpeg_path(path))
            self._decoder = Decoder(self._container)
        tags = {key.lower(): value for key, value in self._container.metadata.items()}
        self.comment = tags.get("comment", "")
        self.seconds = self._declared_seconds()
        self._seconds_read = 0.0
        self._last_packet_is_partial = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Frame]:
        with self._naming_errors():
            frame = None
            for frame in self._decoder.frames(self._video_packets()):
                yield frame
            if frame is None:
                raise VideoError("it holds no readable frame")
            if self._ends_early():
                raise VideoError(f"the file is cut short after {frame.time:.1f} s")
            if self._decoder.damaged_packets:
                raise VideoError(f"damaged frames were skipped ({self._decoder.damaged_packets})")

    @property
    def is_regular(self) -> bool:
        """Whether no frame so far was damaged, or needed its time repaired."""
        return self._decoder.timeline.is_regular and not self._decoder.damaged_packets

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

    def _video_packets(self) -> Iterator[Any]:
        # All streams count towards the length, as the sound may outlast the picture.
        for packet in self._container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is not None:
                end = float((stamp + (packet.duration or 0)) * packet.time_base)
                self._seconds_read = max(self._seconds_read, end)
            if packet.size:
                self._last_packet_is_partial = packet.is_corrupt
            if packet.stream and packet.stream.index == self._decoder.stream.index:
                yield packet

    def _declared_seconds(self) -> float | None:
        stream = self._decoder.stream
        if self._container.format.name == "avi" and stream.frames and stream.time_base:
            # FFmpeg shortens the duration of a cut AVI, but leaves its count of frames.
            return float(stream.frames * stream.time_base)
        duration = self._container.duration
        return duration / av.time_base if duration else None

    def _ends_early(self) -> bool:
        if self._last_packet_is_partial:
            return True
        if self.seconds is None or self._decoder.clock_may_jump:
            return False
        slack = _DURATION_SLACK_SECONDS + self._decoder.frame_seconds
        return self._seconds_read < self.seconds - slack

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
