"""Notices when a recording holds less than it says."""

from collections.abc import Iterator
from typing import Any

import av
from av.container import InputContainer

from posecue.errors import VideoError
from posecue.video.decoding import Decoder

_DURATION_SLACK_SECONDS = 0.5


class Extent:
    """Hands out a recording's packets, and measures how far they reach."""

    def __init__(self, container: InputContainer, decoder: Decoder) -> None:
        self._container = container
        self._decoder = decoder
        self.declared_seconds = self._declared_seconds()
        self._seconds_read = 0.0
        self._is_broken_off = False

    def video_packets(self) -> Iterator[av.Packet[Any]]:
        try:
            # All streams count towards the length, as the sound may outlast the picture.
            for packet in self._container.demux():
                self._measure(packet)
                if packet.stream and packet.stream.index == self._decoder.stream.index:
                    yield packet
        except av.FFmpegError:
            if self._decoder.last_time is None:
                raise
            # Where a length is stated, that tells: over HTTP the very end can be an error too.
            self._is_broken_off |= self.declared_seconds is None or self._decoder.clock_may_jump
            yield av.Packet()  # An empty packet makes the decoder give up the frames it holds.

    def check_whole(self) -> None:
        """After the last packet, raises VideoError if anything was missing."""
        decoder = self._decoder
        if decoder.last_time is None:
            raise VideoError("it holds no readable frame")
        if self._ends_early():
            raise VideoError(
                f"the file is cut short after {decoder.last_time:.1f} s, so the result is partial"
            )
        if decoder.skipped_packets:
            raise VideoError(f"damaged frames were skipped ({decoder.skipped_packets})")

    def _measure(self, packet: av.Packet[Any]) -> None:
        stamp = packet.dts if packet.pts is None else packet.pts
        if stamp is not None:
            end = float((stamp + (packet.duration or 0)) * packet.time_base)
            self._seconds_read = max(self._seconds_read, end)
        if packet.size:
            self._is_broken_off = packet.is_corrupt

    def _declared_seconds(self) -> float | None:
        stream = self._decoder.stream
        if self._container.format.name == "avi" and stream.frames and stream.time_base:
            # FFmpeg shortens the duration of a cut AVI, but leaves its count of frames.
            return float(stream.frames * stream.time_base)
        duration = self._container.duration
        return duration / av.time_base if duration else None

    def _ends_early(self) -> bool:
        if self._is_broken_off:
            return True
        if self.declared_seconds is None or self._decoder.clock_may_jump:
            return False
        slack = _DURATION_SLACK_SECONDS + self._decoder.frame_seconds
        return self._seconds_read < self.declared_seconds - slack
