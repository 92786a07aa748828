import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest

from posecue.errors import VideoError
from posecue.video import read_file
from posecue.video.frame import GreyPicture
from support.videos import cut_short, ffmpeg, tag_display, write_pattern

pytestmark = pytest.mark.usefixtures("needs_ffmpeg")


@pytest.fixture(scope="module")
def pattern(tmp_path_factory):
    return write_pattern(tmp_path_factory.mktemp("pattern") / "pattern.mp4")


def assert_is_pattern(path):
    frames = list(read_file(path))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(50) / 25, abs=1e-3)
    for image in (frames[0].luma(), frames[0].bgr()[..., 1]):
        assert (image.shape, image.dtype) == ((64, 96), np.uint8)
        assert image[:20, :28].min() > 200
        assert image[28:].max() < 120 and image[:, 36:].max() < 120


def test_usual_video_is_not_converted_or_copied(pattern):
    frame = next(read_file(pattern))
    assert np.shares_memory(frame.luma(), frame.luma())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ten-bit.mkv", "-pix_fmt yuv420p10le -c:v ffv1"),
        ("rgb.mov", "-pix_fmt rgb24 -c:v png"),
        ("palette.mov", "-pix_fmt pal8 -c:v png"),
        ("packed.avi", "-pix_fmt yuyv422 -c:v rawvideo"),
        ("grey.mkv", "-pix_fmt gray16le -c:v ffv1"),
        ("jpeg.avi", "-c:v mjpeg"),
        ("narrow-pixels.mp4", "-vf scale=192:64,setsar=1/2"),
        ("wide-pixels.mkv", "-vf scale=48:64,setsar=1 -aspect 3:2"),
        ("late-start.ts", "-c copy -output_ts_offset 9800"),
        ("late-start.mkv", "-c copy -output_ts_offset 100"),
        ("no-timestamps.h264", "-c copy"),
        ("no-pts.avi", "-c:v libx264 -bf 3 -b_strategy 0"),
        ("longer-sound.mkv", "-f lavfi -i sine=d=5 -c:v copy -c:a pcm_s16le"),
    ],
)
def test_every_form_gives_the_same_frames(pattern, tmp_path, name, options):
    ffmpeg("-i", pattern, *options.split(), tmp_path / name)
    assert_is_pattern(tmp_path / name)


@pytest.mark.parametrize(
    ("degrees", "mirrored", "stored"),
    [
        (90, False, "transpose=clock"),
        (180, False, "hflip,vflip"),
        (-90, False, "transpose=cclock"),
        (0, True, "hflip"),
        (180, True, "vflip"),
        (90, True, "hflip,transpose=clock"),
        (-90, True, "hflip,transpose=cclock"),
        (90, False, "transpose=clock,scale=128:96,setsar=1/2"),
    ],
)
def test_turned_or_mirrored_video_comes_out_upright(pattern, tmp_path, degrees, mirrored, stored):
    ffmpeg("-i", pattern, "-vf", stored, turned := tmp_path / "turned.mp4")
    assert_is_pattern(tag_display(turned, tmp_path / "tagged.mp4", degrees, mirrored=mirrored))


def test_a_tilt_is_undone(pattern, tmp_path):
    ffmpeg("-i", pattern, "-vf", "pad=160:160:32:48,rotate=PI/6", tmp_path / "tilted.mp4")
    frame = next(read_file(tag_display(tmp_path / "tilted.mp4", tmp_path / "tagged.mp4", 30)))
    for image in (frame.luma(), frame.bgr()[..., 1]):
        assert image[51:69, 35:61].min() > 200 and image[76:].max() < 120


def test_colour_is_scaled_down_on_any_thread(pattern, tmp_path):
    ffmpeg("-i", pattern, "-pix_fmt", "yuv420p10le", "-c:v", "ffv1", tmp_path / "ten-bit.mkv")
    frames = list(read_file(tmp_path / "ten-bit.mkv")) * 10
    lumas, colours = [f.luma() for f in frames], [f.bgr(48) for f in frames]
    assert (colours[0].shape, frames[0].bgr(999).shape) == ((32, 48, 3), (64, 96, 3))
    assert GreyPicture(lumas[0]).bgr(48).shape == (32, 48, 3)
    with ThreadPoolExecutor(2) as pool:
        others = pool.map(lambda frame: frame.bgr(48), frames)
        assert np.array_equal([frame.luma() for frame in frames], lumas)
        assert np.array_equal(list(others), colours)


def one_frame(path, size, codec):
    options = ["-preset", "ultrafast"] if codec == "libx264" else []
    ffmpeg("-f", "lavfi", "-i", f"color=s={size}", "-frames", 1, "-c:v", codec, *options, path)
    return path


@pytest.mark.parametrize(("width", "height"), [(8192, 4320), (4320, 8192)])
def test_8k_is_read(tmp_path, width, height):
    (frame,) = read_file(one_frame(tmp_path / "8k.mp4", f"{width}x{height}", "libx264"))
    assert frame.luma().shape == (height, width)


@pytest.mark.parametrize(("suffix", "codec"), [("h264", "libx264"), ("mjpeg", "mjpeg")])
@pytest.mark.parametrize("size", ["8200x16", "6400x6400"])
def test_a_frame_beyond_8k_is_refused_wherever_it_comes(tmp_path, suffix, codec, size):
    small = one_frame(tmp_path / f"small.{suffix}", "96x64", codec)
    large = one_frame(tmp_path / f"large.{suffix}", size, codec)
    (grows := tmp_path / f"grows.{suffix}").write_bytes(
        small.read_bytes() * 200 + large.read_bytes()
    )
    ffmpeg("-i", large, "-c", "copy", boxed := tmp_path / "large.mov")
    for path in (large, grows, boxed):
        with pytest.raises(VideoError, match=r"too large.*8192x4320"):
            list(read_file(path))


@pytest.mark.parametrize("name", ["12:30.mp4", "é 動画 [red]%d.MP4"])
def test_a_name_is_only_a_name(pattern, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(pattern, name)
    assert_is_pattern(name)


def test_joined_recordings_carry_on_in_a_new_segment(pattern, tmp_path):
    late, large, joined = (tmp_path / f"{name}.ts" for name in ("late", "large", "joined"))
    ffmpeg("-i", pattern, "-bf", 0, "-output_ts_offset", 9800, late)
    ffmpeg("-i", pattern, "-bf", 0, "-vf", "scale=194:130,setsar=1", large)
    joined.write_bytes(late.read_bytes() + large.read_bytes())
    frames = list(read_file(joined))
    assert np.diff([frame.time for frame in frames]) == pytest.approx(1 / 25)
    assert frames[0].segment != frames[-1].segment
    assert frames[-1].luma().shape == (130, 194)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi", ".flv"])
def test_a_cut_file_gives_its_frames_and_then_an_error(pattern, tmp_path, suffix):
    frames = []
    with pytest.raises(VideoError, match=f"half{suffix}: the file is cut short"):
        for frame in read_file(cut_short(pattern, tmp_path / f"half{suffix}")):
            frames.append(frame)
    assert 10 < len(frames) < 40


def test_damage_in_the_middle_is_stepped_over_and_reported(pattern, tmp_path):
    with av.open(pattern) as container:
        place = list(container.demux())[20].pos
    data = bytearray(pattern.read_bytes())
    data[place : place + 8] = b"\xff" * 8
    (tmp_path / "damaged.mp4").write_bytes(data)
    frames = []
    with pytest.raises(VideoError, match="damaged frames"):
        for frame in read_file(tmp_path / "damaged.mp4"):
            frames.append(frame)
    assert frames[-1].time > 1.8
    assert frames[0].segment != frames[-1].segment


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "no such file"),
        ("empty.mp4", lambda path: path.touch(), "the file is empty"),
        ("junk.mp4", lambda path: path.write_bytes(b"junk" * 99), "not a video"),
        ("notes.txt", lambda path: path.write_text("words\n" * 999), "it holds no video"),
        ("sound.mp4", lambda path: ffmpeg("-f", "lavfi", "-i", "sine=d=1", path), "it holds no"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(VideoError, match=f"{name}: {cause}"):
        list(read_file(tmp_path / name))


def test_a_title_that_is_not_utf8_does_no_harm(needs_ffmpeg, tmp_path):
    title = os.fsdecode(b"title=caf\xe9")
    ffmpeg("-i", write_pattern(tmp_path / "a.mp4", 5), "-metadata", title, tmp_path / "b.avi")
    assert len(list(read_file(tmp_path / "b.avi"))) == 5
