"""One video, saved in the ways of phones, cameras and recorders."""

import pytest

from support.processes import json_lines, run_posecue
from support.videos import cut_short, ffmpeg, overlap, tag_display

pytestmark = pytest.mark.usefixtures("needs_ffmpeg")

H264 = "-c:v libx264 -preset ultrafast -crf 18"
B_FRAMES = f"{H264} -bf 3 -b_strategy 0"
FORMS = {
    "ten-bit.mp4": f"{H264} -pix_fmt yuv420p10le",
    "grey16.nut": "-c:v rawvideo -pix_fmt gray16be",
    "alpha.nut": "-c:v rawvideo -pix_fmt bgra",
    "odd-size.mkv": "-vf scale=321:241 -c:v ffv1",
    "interlaced.mp4": f"-vf fps=50,interlace -flags +ildct+ilme {H264}",
    "variable-rate.mp4": f"-vf select='lt(t,1)+not(mod(n,2))' -fps_mode vfr {H264}",
    "raw.h264": B_FRAMES,
    "raw.h265": "-c:v libx265 -preset ultrafast -x265-params log-level=none",
    "raw.mjpeg": "-r 25 -q:v 3",
    "no-pts.avi": B_FRAMES,
    "flash.flv": B_FRAMES,
    "web.webm": "-c:v libvpx -deadline realtime -cpu-used 8 -b:v 1M",
    "fragments.mp4": f"{B_FRAMES} -g 20 -movflags frag_keyframe+empty_moov",
    "palette.gif": "-r 20 -vf format=gray",
    "90000-fps.mp4": f"{H264} -bsf:v h264_metadata=tick_rate=180000",
    "90000-fps.h264": f"{H264} -r 25 -bsf:v h264_metadata=tick_rate=180000",
}
# The filter that stores the picture, then the display matrix that undoes it.
TURNS = {
    "upside-down": ("hflip,vflip", 180, False),
    "mirrored": ("hflip", 0, True),
    "narrow-and-turned": ("transpose=cclock,scale=iw/2:ih,setsar=2", 270, False),
}


def test_every_form_gives_the_same_action_in_the_same_place(waving_video, tmp_path):
    (forms := tmp_path / "forms").mkdir()
    outputs = [word for name, how in FORMS.items() for word in (*how.split(), forms / name)]
    ffmpeg("-i", waving_video, *outputs)
    for name, (stored, degrees, mirrored) in TURNS.items():
        ffmpeg("-i", waving_video, "-vf", stored, *H264.split(), tmp_path / "stored.mp4")
        tag_display(tmp_path / "stored.mp4", forms / f"{name}.mp4", degrees, mirrored=mirrored)
    paths = sorted(forms.iterdir())
    result = run_posecue("scan", "--json", waving_video, *paths)
    assert (result.returncode, result.stderr) == (0, "")
    clean, *events = json_lines(result.stdout)
    assert [(e["source"], e["action"]) for e in events] == [(str(p), "wave_both") for p in paths]
    for event in events:
        assert overlap(event["box"], clean["box"]) > 0.5, event["source"]
        assert event["time"] == pytest.approx(clean["time"], abs=0.6), event["source"]


def test_a_file_that_ends_early_is_partial_and_gives_its_events(waving_video, tmp_path):
    paths = [cut_short(waving_video, tmp_path / f"a.{kind}", 0.85) for kind in ("mp4", "mkv")]
    result = run_posecue("scan", "--json", *paths)
    assert result.returncode == 1
    assert [event["source"] for event in json_lines(result.stdout)] == list(map(str, paths))
    assert result.stderr.count("partial") == 2
