import gc
import time
import zlib
from itertools import islice

import av
import numpy as np
import pytest

from posecue.errors import VideoError
from posecue.video import Frame, pacing, read_file
from posecue.video import tape as tape_module
from posecue.video.pacing import UnixClock
from posecue.video.remuxing import Packet
from posecue.video.sources import source_of
from posecue.video.tape import Tape
from support.videos import ffmpeg, tag_display, write_pattern

pytestmark = pytest.mark.usefixtures("needs_ffmpeg")

H265 = "-c:v libx265 -x265-params log-level=none:keyint=10 -preset ultrafast"


@pytest.fixture(scope="module")
def pattern(tmp_path_factory):
    return write_pattern(tmp_path_factory.mktemp("pattern") / "pattern.mp4")


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr(pacing.Playback, "place", lambda self, frame: frame)


def frames_of(target, tape):
    items = source_of(str(target), "test", tape=tape).read(UnixClock())
    return (item for item in items if isinstance(item, Frame))


def checksums(frames):
    return [(frame.luma().shape, zlib.crc32(frame.luma().tobytes())) for frame in frames]


def written(take, folder):
    gc.collect()
    take.write(path := folder / f"clip{take.suffix}")
    with av.open(path) as container:
        assert container.start_time == 0
    return list(read_file(path))


@pytest.mark.usefixtures("unpaced")
@pytest.mark.parametrize(
    ("name", "options", "suffix"),
    [
        ("b-frames.mp4", "-g 10 -bf 3 -b_strategy 0", ".mp4"),
        ("no-dts.mkv", "-g 10 -bf 3 -b_strategy 0", ".mp4"),
        ("no-pts.avi", "-c:v libx264 -g 10 -bf 3 -b_strategy 0", ".mp4"),
        ("no-times.h264", "-g 10 -bf 3 -b_strategy 0", ".mp4"),
        ("wide-pixels.ts", "-c:v libx264 -g 10 -vf setsar=2", ".mp4"),
        ("h265.mp4", H265, ".mp4"),
        ("h265.ts", H265, ".mp4"),
        ("jpeg.avi", "-c:v mjpeg", ".mkv"),
        ("mpeg4.avi", "-c:v mpeg4 -g 10", ".mkv"),
    ],
)
def test_a_take_holds_the_very_frames_from_before_its_start(
    pattern, tmp_path, name, options, suffix
):
    ffmpeg("-i", pattern, *options.split(), tmp_path / name)
    frames = frames_of(tmp_path / name, tape := Tape(0.5))
    seen = list(islice(frames, 40))
    take = tape.begin(seen[35].time)
    seen += frames
    clip = written(take, tmp_path)
    assert take.suffix == suffix
    assert 28 <= len(clip) <= 38
    assert checksums(clip) == checksums(seen[-len(clip) :])
    assert clip[-1].time == pytest.approx((len(clip) - 1) / 25, abs=0.15)


@pytest.mark.usefixtures("unpaced")
@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (90, True), (0, True)])
def test_a_take_is_upright(pattern, tmp_path, degrees, mirrored):
    tagged = tag_display(pattern, tmp_path / "tagged.mp4", degrees, mirrored=mirrored)
    seen = list(frames_of(tagged, tape := Tape(9)))
    assert checksums(written(tape.begin(0), tmp_path)) == checksums(seen)


@pytest.mark.usefixtures("unpaced")
def test_a_take_spans_no_change_of_size_and_no_reconnect(pattern, tmp_path):
    small, large, joined = (tmp_path / f"{name}.ts" for name in ("small", "large", "joined"))
    ffmpeg("-i", pattern, "-c", "copy", small)
    ffmpeg("-i", pattern, "-c:v", "libx264", "-vf", "scale=192:128", large)
    joined.write_bytes(small.read_bytes() + large.read_bytes())
    frames = frames_of(joined, tape := Tape(9))
    seen = [next(frames)]
    before = tape.begin(0)
    seen += frames
    after = tape.begin(0)
    list(frames_of(large, tape))
    assert checksums(written(before, tmp_path)) == checksums(seen[:50])
    assert checksums(written(after, tmp_path)) == checksums(seen[50:])


@pytest.mark.parametrize("options", ["-c:v libx264 -g 10 -bf 2", H265], ids=["h264", "h265"])
def test_a_cameras_clip_is_bit_identical_and_has_its_pre_roll(
    rtsp_server, pattern, tmp_path, options
):
    with rtsp_server.publish(pattern, *options.split()):
        frames = frames_of(rtsp_server.url(), tape := Tape(0.5))
        seen = list(islice(frames, 45))
        take = tape.begin(start := seen[-3].time)
        seen += islice(frames, 10)
        take.stop()
        seen += islice(frames, 8)
        frames.close()
    assert start == pytest.approx(time.time(), abs=3)
    clip, live = checksums(written(take, tmp_path)), checksums(seen)
    first = live.index(clip[0])
    assert 0.45 <= start - seen[first].time < 1.2
    assert clip[: 55 - first] == live[first:55]
    assert len(clip) < len(live) - first


def test_an_empty_take_is_an_error(tmp_path):
    with pytest.raises(VideoError, match="nothing to record"):
        Tape(1).begin(0).write(tmp_path / "clip.mp4")
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("unpaced")
@pytest.mark.parametrize(("size", "key_interval"), [(1, 2), (1, 10**6), (2**20, 10**6), (2**23, 2)])
def test_tapes_and_takes_are_bounded(pattern, size, key_interval):
    list(frames_of(pattern, tape := Tape(2)))
    take, data = tape.begin(0), bytes(size)
    for second in range(2, 400):
        tape.add(Packet(data, (second - 2) % key_interval == 0, second, None))
        kept = [packet for group in tape._groups for packet in group]
        assert sum(len(packet.data) for packet in kept) <= tape_module.LARGEST_TAPE_BYTES
        assert not kept or second - kept[0].time <= 6 + min(key_interval, 60)
    assert np.ptp([packet.time for packet in take._packets]) <= tape_module.LONGEST_TAKE_SECONDS
    assert sum(len(packet.data) for packet in take._packets) <= tape_module.LARGEST_TAKE_BYTES
