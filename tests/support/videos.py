"""Makes videos with known contents."""

import subprocess
from pathlib import Path

import av
import numpy as np

from posecue.video.frame import GreyPicture
from posecue.video.writing import write_video


def ffmpeg(*arguments) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def write_scene(scene, path: Path) -> Path:
    times = np.arange(round(scene.seconds * scene.fps)) / scene.fps
    write_video(path, ((time, GreyPicture(scene.frame(time)).bgr()) for time in times))
    return path


def write_pattern(path: Path, frames: int = 50) -> Path:
    """96x64 at 25 frames a second: noise, with a white top left corner to tell which way is up."""
    images = np.random.default_rng(0).integers(40, 80, (frames, 64, 96, 3), np.uint8)
    images[:, :24, :32] = 255
    write_video(path, zip(np.arange(frames) / 25, images, strict=True))
    return path


def cut_short(whole: Path, path: Path, share: float = 0.5) -> Path:
    """A copy of the video, in the format of the path, that lacks its last bytes."""
    index_first = ["-movflags", "+faststart"] if path.suffix == ".mp4" else []
    ffmpeg("-i", whole, "-c", "copy", *index_first, path)
    data = path.read_bytes()
    path.write_bytes(data[: round(share * len(data))])
    return path


def overlap(a, b) -> float:
    """Intersection over union of two boxes."""

    def area(x0, y0, x1, y1):
        return max(0, x1 - x0) * max(0, y1 - y0)

    shared = area(*map(max, a[:2], b[:2]), *map(min, a[2:], b[2:]))
    return shared / (area(*a) + area(*b) - shared)


def tag_display(video: Path, path: Path, degrees: float, *, mirrored: bool = False) -> Path:
    """A copy with a display matrix. The ffmpeg options for it differ from version to version."""
    with av.open(video) as source, av.open(path, "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(degrees, hflip=mirrored)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                target.mux(packet)
    return path


def joined(clips, path: Path) -> Path:
    """One after another, at 320x240 and 15 frames a second."""
    inputs = [word for clip in clips for word in ("-i", clip)]
    filters = f"concat=n={len(clips)},fps=15,scale=320:240"
    ffmpeg(*inputs, "-filter_complex", filters, "-bf", 0, "-g", 15, "-crf", 16, path)
    return path
