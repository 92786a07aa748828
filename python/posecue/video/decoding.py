"""Decodes an open container, for files and streams alike."""

import errno
import math
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from posecue.errors import VideoError
from posecue.video.damage import Damage
from posecue.video.decoded_picture import DecodedPicture, Reformatters
from posecue.video.frame import Frame
from posecue.video.orientation import Orientation
from posecue.video.size_limit import DECODER_OPTIONS, check_size, too_large
from posecue.video.timeline import Timeline

_USUAL_FPS = 25.0
_HIGHEST_CREDIBLE_FPS = 1000.0
# FFmpeg's own limit between a pause and a clock jump, in formats whose clocks may jump.
_LONGEST_PAUSE_SECONDS = 10.0


class Decoder:
    """Decodes a container's video stream, stepping over damaged packets."""

    def __init__(self, container: InputContainer) -> None:
        self.stream = _video_stream(container)
        self._codec = self.stream.codec_context
        check_size(self._codec.width, self._codec.height)
        self._codec.options.update(DECODER_OPTIONS)
        if self._codec.name == "h264":
            self._codec.thread_count = 1  # With more, it neither conceals nor flags damage.
        # AVI stores no times of showing, and those that FFmpeg makes up for these are out of order.
        self._goes_by_dts = (
            container.format.name == "avi"
            and self._codec.name in ("h264", "hevc")
            and self._codec.has_b_frames
        )
        self.last_time: float | None = None
        self.skipped_packets = 0
        self.damage = Damage()
        self.clock_may_jump = bool(container.format.flags & Flags.ts_discont.value)
        fps = float(self.stream.guessed_rate or 0)
        is_credible = 0 < fps < _HIGHEST_CREDIBLE_FPS
        self.frame_seconds = 1 / (fps if is_credible else _USUAL_FPS)
        self.timeline = Timeline(
            self.frame_seconds,
            longest_step=_LONGEST_PAUSE_SECONDS if self.clock_may_jump else math.inf,
            # Timestamps may have been made from the declared rate.
            stuck_step=0.0 if is_credible else 1 / _HIGHEST_CREDIBLE_FPS,
        )
        # The container's pixel shape overrules the codec's, which may change along the way.
        declared = self.stream.sample_aspect_ratio
        self._overruling = declared if declared != self._codec.sample_aspect_ratio else None
        self._reformatters = Reformatters()
        self._orientation = Orientation()
        self._rotation: int | None = None

    def decode(self, packet: av.Packet[Any]) -> list[Frame]:
        """The frames that this packet completes, timed from the video's first."""
        try:
            pictures = self.stream.decode(packet)
        except av.FFmpegError as error:
            self._check_refused_size(error)
            # Before the first key frame, packets that cannot be decoded are normal.
            if self.last_time is not None:
                self.skipped_packets += 1
                self.damage.note(self.last_time)
            return []
        return [self._frame(decoded) for decoded in pictures]

    def _frame(self, decoded: av.VideoFrame) -> Frame:
        check_size(decoded.width, decoded.height)
        ticks = decoded.dts if self._goes_by_dts else decoded.best_effort_timestamp
        tick = self.stream.time_base
        stamp = None if ticks is None or not tick else ticks * tick.numerator / tick.denominator
        self.last_time = time = self.timeline.place(stamp)
        if decoded.is_corrupt or decoded.decode_error_flags:
            self.damage.note(time)
        # Reading side data ties a frame into a cycle, which only the garbage collector frees.
        if decoded.rotation != self._rotation:
            self._rotation, self._orientation = decoded.rotation, Orientation.of(decoded)
        pixel_aspect = float(self._overruling or self._codec.sample_aspect_ratio or 1)
        picture = DecodedPicture(decoded, pixel_aspect, self._orientation, self._reformatters)
        return Frame(time, picture, self.timeline.segment + self.damage.breaks)

    def _check_refused_size(self, error: av.FFmpegError) -> None:
        check_size(self._codec.width, self._codec.height)
        # Most decoders forget a size that they refuse.
        if error.errno == errno.EINVAL and not self._codec.width:
            raise too_large()


def _video_stream(container: InputContainer) -> av.VideoStream:
    # FFmpeg presents cover art and plain text as video too.
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams or container.format.name == "tty":
        raise VideoError("it holds no video")
    if streams[0].codec_context is None:
        raise VideoError("its video codec is not supported")
    return streams[0]
