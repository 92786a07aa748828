"""Puts one connection's packets on a tape, timed like its frames."""

from collections import deque
from typing import Any, cast

import av

from posecue.video.decoded_picture import DecodedPicture
from posecue.video.decoding import Decoder
from posecue.video.frame import Frame
from posecue.video.remuxing import Encoding, Packet, detached
from posecue.video.tape import Tape

_MOST_REORDERED_PACKETS = 16
_MOST_HELD_PACKETS = 64  # Beyond this, they are not being decoded.
_LONGEST_REORDERING_SECONDS = 2.0
_START_CODES = (b"\0\0\1", b"\0\0\0\1")


class Recorder:
    """Holds packets until a frame comes of them, which tells their time, size and orientation."""

    def __init__(self, tape: Tape | None, decoder: Decoder, *, has_clock: bool = True) -> None:
        self._tape = tape
        self._decoder = decoder
        self._has_clock = has_clock
        self._held: deque[av.Packet[Any]] = deque()
        self._encoding: Encoding | None = None
        self._extradata = decoder.stream.codec_context.extradata
        if tape is not None:
            self._template = detached(decoder.stream)
            tape.restart(None)

    def hold(self, packet: av.Packet[Any]) -> None:
        """Takes each packet, before it is decoded."""
        if self._tape is None or not packet.size:
            return
        if len(self._held) >= _MOST_HELD_PACKETS:
            self._held.clear()
            self._encoding = None
        self._held.append(packet)

    def release(self, frame: Frame) -> None:
        """Takes each frame, once it is on Unix time."""
        if self._tape is None:
            return
        picture = cast(DecodedPicture, frame.picture)
        # The encoding may change at a key frame, so its packet waits for its own picture.
        shows_key = picture.decoded.key_frame or len(self._held) > _MOST_REORDERED_PACKETS
        while self._held and (shows_key or not self._held[0].is_keyframe):
            packet = self._held.popleft()
            if packet.is_keyframe:
                shows_key = False
                if (encoding := self._encoding_of(packet, picture)) != self._encoding:
                    self._encoding = encoding
                    self._tape.restart(encoding)
            if self._encoding is not None:
                self._tape.add(self._timed(packet, frame.time, picture.decoded.pts))

    def _timed(self, packet: av.Packet[Any], frame_time: float, frame_pts: int | None) -> Packet:
        stamp, frame_stamp = self._seconds(packet.pts), self._seconds(frame_pts)
        ahead = 0.0 if stamp is None or frame_stamp is None else stamp - frame_stamp
        time = frame_time + (ahead if abs(ahead) < _LONGEST_REORDERING_SECONDS else 0.0)
        return Packet(bytes(packet), packet.is_keyframe, time, stamp)

    def _encoding_of(self, key: av.Packet[Any], picture: DecodedPicture) -> Encoding:
        if key.has_sidedata("new_extradata"):
            self._extradata = bytes(key.get_sidedata("new_extradata"))
        size = picture.decoded.width, picture.decoded.height
        is_resized = self._encoding is not None and size != self._encoding.size
        if is_resized and (self._extradata or b"").startswith(_START_CODES):
            self._extradata = None  # It is stale, and such streams repeat it in key frames.
        return Encoding(
            self._template, self._extradata, size, picture.pixel_aspect, picture.orientation
        )

    def _seconds(self, ticks: int | None) -> float | None:
        if ticks is None or not self._has_clock or self._decoder.timeline.is_guessing:
            return None
        return float(ticks * self._decoder.stream.time_base)
