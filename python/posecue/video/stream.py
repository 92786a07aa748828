"""Reads RTSP and HTTP streams."""

import time
from collections.abc import Iterator
from typing import Literal

import av
from av.container import InputContainer

from posecue.errors import VideoError
from posecue.video.address import StreamAddress
from posecue.video.decoding import Decoder
from posecue.video.extent import Extent
from posecue.video.frame import Frame, NoPicture
from posecue.video.pacing import Anchor, Playback, UnixClock
from posecue.video.playing import play_recording
from posecue.video.recorder import Recorder
from posecue.video.size_limit import DECODER_OPTIONS
from posecue.video.source import NO_ANSWER, NO_KEY_FRAME, FinalError
from posecue.video.tape import Tape

Transport = Literal["tcp", "udp"]

# When to give a connection up; the feed reports silence much sooner. Some servers send nothing
# until the next key frame.
_TIMEOUT_SECONDS = 12.0
_LONGEST_UNDECODABLE_SECONDS = 60.0
# Frames wait while FFmpeg studies the stream, by default for five seconds.
_OPTIONS = {"analyzeduration": "500000"}
# These carry no timestamps, and FFmpeg makes up 25 frames a second.
_UNTIMED_FORMATS = frozenset({"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"})
_SNAPSHOT_FORMATS = frozenset({"mpjpeg", "jpeg_pipe", "image2"})
_ENDLESS_BYTES = 2**31 - 1  # Some cameras state a length that they never mean to reach.
_REASONS = {
    av.error.HTTPUnauthorizedError: "wrong user name or password",
    av.error.HTTPForbiddenError: "access is forbidden",
    av.error.HTTPNotFoundError: "no stream at this path",
    av.error.ConnectionRefusedError: "connection refused",
    av.error.InvalidDataError: "the answer is not a video stream",
    av.error.EOFError: "the stream ended",
    av.error.TimeoutError: NO_ANSWER,
    av.error.ExitError: NO_ANSWER,
}


def read_stream(
    address: StreamAddress,
    clock: UnixClock,
    *,
    transport: Transport = "tcp",
    tape: Tape | None = None,
) -> Iterator[Frame | NoPicture]:
    """The frames of one connection, on Unix time.

    It ends with a VideoError that says why, unless a recording was played to its end.
    """
    is_rtsp = address.scheme.startswith("rtsp")
    rtsp_options = {"rtsp_transport": transport, "allowed_media_types": "video"}
    reason = "the stream ended"
    last_heard = time.monotonic()
    try:
        with av.open(
            address.secret_url,
            options=DECODER_OPTIONS,
            container_options={**_OPTIONS, **rtsp_options} if is_rtsp else _OPTIONS,
            timeout=_TIMEOUT_SECONDS,
        ) as container:
            decoder = Decoder(container)
            # Cameras are decoded side by side, and each further thread would hold its own frames.
            decoder.stream.codec_context.thread_count = 1
            if not is_rtsp and _is_recording(container, decoder):
                yield from _play(container, decoder, clock, tape)
                return
            for number, item in enumerate(_follow(container, decoder, clock, tape)):
                # After a timeout FFmpeg hands over the frame it was holding, then waits again.
                if number and time.monotonic() - last_heard >= _TIMEOUT_SECONDS:
                    break
                yield item
                last_heard = time.monotonic()
    except av.FFmpegError as error:
        reason = _REASONS.get(type(error), error.strerror or type(error).__name__)
    # FFmpeg reports a timeout as bad data, as an interruption or as a normal end.
    if time.monotonic() - last_heard >= _TIMEOUT_SECONDS:
        reason = NO_ANSWER
    # Raised out here so that it has no link to PyAV's exception, which holds the whole URL.
    raise VideoError(reason)


def _is_recording(container: InputContainer, decoder: Decoder) -> bool:
    name = container.format.name
    if name == "hls":
        return bool(container.duration)
    if name in _SNAPSHOT_FORMATS:
        return False
    # A live MP4 states the length of its first fragment, but no count of frames.
    states_length = decoder.stream.frames if "mp4" in name else container.duration
    is_estimate = container.duration_estimation_method == "bitrate"
    return 0 < (container.size or 0) < _ENDLESS_BYTES or bool(states_length and not is_estimate)


def _play(
    container: InputContainer, decoder: Decoder, clock: UnixClock, tape: Tape | None
) -> Iterator[Frame]:
    try:
        yield from play_recording(Extent(container, decoder), decoder, clock, tape)
    except VideoError as error:
        cause = str(error)
    else:
        return
    raise FinalError(cause)


def _follow(
    container: InputContainer, decoder: Decoder, clock: UnixClock, tape: Tape | None
) -> Iterator[Frame | NoPicture]:
    has_clock = container.format.name not in _UNTIMED_FORMATS
    # HLS comes in whole files, which arrive faster than they were filmed.
    playback = Playback(clock) if container.format.name == "hls" else None
    anchor, recorder = Anchor(clock), Recorder(tape, decoder, has_clock=has_clock)
    last_decoded = time.monotonic()
    for packet in container.demux(decoder.stream):
        recorder.hold(packet)
        frames = decoder.decode(packet)
        by_arrival = not has_clock or decoder.timeline.is_guessing
        for frame in frames:
            timed = (
                playback.place(frame) if playback else anchor.place(frame, by_arrival=by_arrival)
            )
            recorder.release(timed)
            yield timed
            last_decoded = time.monotonic()
        if time.monotonic() - last_decoded > _LONGEST_UNDECODABLE_SECONDS:
            raise VideoError(NO_KEY_FRAME)
        if packet.size and not frames:
            yield NoPicture(NO_KEY_FRAME)
