"""Writes H.264 video files."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av

from posecue.errors import VideoError
from posecue.names import printable_path
from posecue.video.frame import Image
from posecue.video.paths import ffmpeg_path
from posecue.whole_files import draft_of

_TICK = Fraction(1, 90_000)


def write_video(path: Path, images: Iterable[tuple[float, Image]], comment: str = "") -> None:
    """Writes (time, BGR image) pairs at the size of the first. The file appears only when whole."""
    try:
        with draft_of(path) as draft:
            _encode(draft, images, comment)
    except (av.FFmpegError, OSError) as error:
        raise VideoError(f"{printable_path(path)}: cannot write: {error.strerror}") from None


def _encode(path: Path, images: Iterable[tuple[float, Image]], comment: str) -> None:
    with av.open(ffmpeg_path(path), "w") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", options={"crf": "20", "preset": "veryfast"})
        codec = stream.codec_context
        codec.time_base = _TICK
        tick = -1
        for time, image in images:
            if tick < 0:
                # The pixel format that every player knows needs even sizes.
                codec.height, codec.width = (size + size % 2 for size in image.shape[:2])
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            tick = max(tick + 1, round(time / _TICK))
            frame.pts, frame.time_base = tick, _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
