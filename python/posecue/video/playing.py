"""Plays a recording, from a file or over HTTP, as if it were live."""

from collections.abc import Iterator

from posecue.video.decoding import Decoder
from posecue.video.extent import Extent
from posecue.video.frame import Frame
from posecue.video.pacing import Playback, UnixClock
from posecue.video.recorder import Recorder
from posecue.video.tape import Tape


def play_recording(
    extent: Extent, decoder: Decoder, clock: UnixClock, tape: Tape | None
) -> Iterator[Frame]:
    """Its frames at their own pace, on Unix time. After what is readable, raises VideoError."""
    playback, recorder = Playback(clock), Recorder(tape, decoder)
    for packet in extent.video_packets():
        recorder.hold(packet)
        for frame in map(playback.place, decoder.decode(packet)):
            recorder.release(frame)
            yield frame
    extent.check_whole()
