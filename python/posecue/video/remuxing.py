"""Writes compressed packets to a file as they are, long after their input has closed."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

import av

from posecue.errors import VideoError, cause_of
from posecue.names import printable_path
from posecue.video.orientation import Orientation
from posecue.video.paths import ffmpeg_path
from posecue.whole_files import draft_of

_TICK = Fraction(1, 90_000)
_SHORTEST_STEP_TICKS = 90  # Matroska counts milliseconds.
_LONGEST_STEP_SECONDS = 10.0
_BROWSER_CODECS = frozenset({"h264", "hevc", "av1", "vp9"})


@dataclass(frozen=True, slots=True)
class Packet:
    """One compressed frame."""

    data: bytes
    is_key: bool
    time: float  # when it is shown, on Unix time
    stamp: float | None  # the same by the camera's steadier clock, if it has one


@dataclass(frozen=True, slots=True)
class Encoding:
    """What a player needs to know, besides the packets."""

    template: av.VideoStream  # from `detached`
    extradata: bytes | None
    size: tuple[int, int]
    pixel_aspect: float
    orientation: Orientation

    @property
    def suffix(self) -> str:
        codec = self.template.codec_context.codec.canonical_name
        return ".mp4" if codec in _BROWSER_CODECS else ".mkv"


def detached(stream: av.VideoStream) -> av.VideoStream:
    """A copy of an input stream's parameters that outlives the input."""
    return av.open(io.BytesIO(), "w", format="null").add_stream_from_template(stream, opaque=True)


def write_packets(path: Path, encoding: Encoding, packets: Sequence[Packet]) -> None:
    """Writes packets that begin with a key frame. The file appears only when whole."""
    try:
        with draft_of(path) as draft:
            _mux(draft, encoding, packets)
    except (av.FFmpegError, ValueError) as error:
        raise VideoError(f"{printable_path(path)}: cannot write: {cause_of(error)}") from None


def _mux(path: Path, encoding: Encoding, packets: Sequence[Packet]) -> None:
    options = {"movflags": "+faststart"} if encoding.suffix == ".mp4" else {}
    with av.open(ffmpeg_path(path), "w", container_options=options) as container:
        stream = _add_stream(container, encoding)
        for packet, shown, decoded, duration in _timed(packets):
            muxed = av.Packet(packet.data)
            muxed.stream, muxed.time_base, muxed.is_keyframe = stream, _TICK, packet.is_key
            muxed.pts, muxed.dts, muxed.duration = shown, decoded, duration
            container.mux(muxed)


def _timed(packets: Sequence[Packet]) -> list[tuple[Packet, int, int, int]]:
    """Each packet with the ticks at which it is shown and decoded, and for how many."""
    if stamps := _steady_stamps(packets):
        # Frames shown before the first key frame depend on frames that are not here.
        kept = [(p, t - stamps[0]) for p, t in zip(packets, stamps, strict=True) if t >= stamps[0]]
    else:
        kept = [(packet, max(0.0, packet.time - packets[0].time)) for packet in packets]
    order = sorted(range(len(kept)), key=lambda place: kept[place][1])
    wanted = (round(kept[place][1] / _TICK) for place in order)
    ticks = list(accumulate(wanted, lambda last, tick: max(tick, last + _SHORTEST_STEP_TICKS)))
    shown = dict(zip(order, ticks, strict=True))
    # Streams often lack decoding times. These rise, and are never later than the showing.
    lead = max(tick - shown[place] for place, tick in enumerate(ticks))
    duration = max(_SHORTEST_STEP_TICKS, ticks[-1] // max(1, len(ticks) - 1))
    return [
        (packet, shown[place], ticks[place] - lead, duration)
        for place, (packet, _) in enumerate(kept)
    ]


def _steady_stamps(packets: Sequence[Packet]) -> list[float]:
    """The camera's timestamps, or none if any is missing, repeated or out of step."""
    stamps = [packet.stamp for packet in packets if packet.stamp is not None]
    is_steady = len(set(stamps)) == len(packets) and all(
        -1 < after - before < _LONGEST_STEP_SECONDS for before, after in pairwise(stamps)
    )
    return stamps if is_steady else []


def _add_stream(container: av.container.OutputContainer, encoding: Encoding) -> av.VideoStream:
    stream = container.add_stream_from_template(encoding.template, opaque=True)
    codec, orientation = stream.codec_context, encoding.orientation
    codec.extradata = encoding.extradata
    codec.width, codec.height = encoding.size
    codec.sample_aspect_ratio = Fraction(encoding.pixel_aspect).limit_denominator(1000)
    stream.time_base = _TICK
    if orientation != Orientation():
        stream.set_display_matrix(orientation.matrix())
    return stream
