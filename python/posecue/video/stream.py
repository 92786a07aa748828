"""Reads RTSP and HTTP streams."""

import time
from collections.abc import Iterator
from dataclasses import replace

import av
from av.container import InputContainer

from posecue.errors import VideoError
from posecue.video.address import StreamAddress
from posecue.video.decoding import Decoder
from posecue.video.frame import Frame
from posecue.video.pacing import UnixClock, anchored, played

_TIMEOUT_SECONDS = 4.0
_OPTIONS = {
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    # Frames wait while FFmpeg studies the stream, by default for five seconds.
    "analyzeduration": "500000",
}
# These carry no timestamps, and FFmpeg makes up 25 frames a second.
_UNTIMED_FORMATS = frozenset({"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"})
_REASONS = {
    av.error.HTTPUnauthorizedError: "wrong user name or password",
    av.error.HTTPForbiddenError: "access is forbidden",
    av.error.HTTPNotFoundError: "no stream at this path",
    av.error.ConnectionRefusedError: "connection refused",
    av.error.InvalidDataError: "the answer is not a video stream",
}


def read_stream(address: StreamAddress, clock: UnixClock) -> Iterator[Frame]:
    """The frames of one connection, on Unix time. Always ends with a VideoError that says why."""
    reason = "the stream ended"
    last_heard = time.monotonic()
    try:
        with av.open(
            address.secret_url,
            container_options=_OPTIONS,
            timeout=_TIMEOUT_SECONDS,
        ) as container:
            for number, frame in enumerate(_timed_frames(container, clock)):
                # After a timeout FFmpeg hands over the frame it was holding, then waits again.
                if number and time.monotonic() - last_heard >= _TIMEOUT_SECONDS:
                    break
                yield frame
                last_heard = time.monotonic()
    except av.FFmpegError as error:
        reason = _REASONS.get(type(error), error.strerror or type(error).__name__)
    # FFmpeg reports a timeout as bad data, as an interruption or as a normal end.
    if time.monotonic() - last_heard >= _TIMEOUT_SECONDS:
        reason = "no answer"
    # Raised out here so that it has no link to PyAV's exception, which holds the whole URL.
    raise VideoError(reason)


def _timed_frames(container: InputContainer, clock: UnixClock) -> Iterator[Frame]:
    decoder = Decoder(container)
    # Cameras are decoded side by side, and each further thread would hold frames of its own.
    decoder.stream.codec_context.thread_count = 1
    frames = decoder.frames(container.demux(decoder.stream))
    if container.format.name == "hls" or (container.size or 0) > 0:
        return played(frames, clock)  # Whole files arrive faster than they were filmed.
    if container.format.name in _UNTIMED_FORMATS:
        return (replace(frame, time=clock.now()) for frame in frames)
    return anchored(frames, clock)
