"""Decodes an open container, for files and streams alike."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from posecue.errors import VideoError
from posecue.video.decoded_picture import DecodedPicture
from posecue.video.frame import Frame
from posecue.video.timeline import Timeline

_USUAL_FPS = 25.0
_HIGHEST_CREDIBLE_FPS = 1000.0
# FFmpeg's own limit between a pause and a clock jump, in formats whose clocks may jump.
_LONGEST_PAUSE_SECONDS = 10.0


class Decoder:
    """Decodes a container's video stream, stepping over damaged packets."""

    def __init__(self, container: InputContainer) -> None:
        self.stream = _video_stream(container)
        self.damaged_packets = 0
        self.clock_may_jump = bool(container.format.flags & Flags.ts_discont.value)
        fps = float(self.stream.guessed_rate or 0)
        self.frame_seconds = 1 / (fps if 0 < fps <= _HIGHEST_CREDIBLE_FPS else _USUAL_FPS)
        longest_step = _LONGEST_PAUSE_SECONDS if self.clock_may_jump else math.inf
        self.timeline = Timeline(self.frame_seconds, longest_step)

    def frames(self, packets: Iterable[Any]) -> Iterator[Frame]:
        """The frames in the stream's packets, timed from the first."""
        timeline = self.timeline
        reformatter = VideoReformatter()
        codec = self.stream.codec_context
        # The container's pixel shape overrules the codec's, which may change along the way.
        declared = self.stream.sample_aspect_ratio
        overruling = declared if declared != codec.sample_aspect_ratio else None
        started = False
        for packet in packets:
            try:
                pictures = self.stream.decode(packet)
            except av.FFmpegError:
                # Before the first key frame, packets that cannot be decoded are normal.
                self.damaged_packets += started
                continue
            for decoded in pictures:
                started = True
                time = timeline.place(None if decoded.pts is None else decoded.time)
                pixel_aspect = float(overruling or codec.sample_aspect_ratio or 1)
                picture = DecodedPicture(decoded, pixel_aspect, reformatter)
                yield Frame(time, picture, timeline.segment + self.damaged_packets)


def _video_stream(container: InputContainer) -> av.VideoStream:
    # FFmpeg presents cover art and plain text as video too.
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams or container.format.name == "tty":
        raise VideoError("it holds no video")
    if streams[0].codec_context is None:
        raise VideoError("its video codec is not supported")
    return streams[0]
