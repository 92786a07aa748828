"""Tells from their names which frames of which videos a COCO file's images are."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from string import digits

from posecue.datasets.coco_schema import Image
from posecue.datasets.drafts import DraftVideo, FrameNumber
from posecue.datasets.problems import DataError
from posecue.datasets.schema import FILE_NAME
from posecue.datasets.video_index import VideoIndex

_SEPARATORS = " _-.#"
_MOST_DIGITS = 12


@dataclass(frozen=True)
class Reel:
    """The images that differ only in their number."""

    names: list[str]  # that its video may have, likeliest first
    frames: dict[int, Image]

    def video(self, path: Path, index: VideoIndex, alone: bool) -> DraftVideo:
        first, last = min(self.frames), max(self.frames)
        sizes = {(w, h) for own in self.frames.values() if (w := own.width) and (h := own.height)}
        if len(sizes) > 1:
            raise DataError("its images differ in size, so they are not frames of one video")
        return DraftVideo(
            self.place(path),
            index.beside(path, self.names) if alone else index.named(path, self.names),
            size=min(sizes, default=None),
            extent=(FrameNumber(first), FrameNumber(last)) if first < last else None,
        )

    def place(self, path: Path) -> str:
        return f"{path}: the images from {self.frames[min(self.frames)].file_name}"


def reels_of(images: Sequence[Image], first_frame: int | None) -> list[Reel]:
    reels: dict[tuple[PureWindowsPath, str], Reel] = {}
    for image in images:
        file = PureWindowsPath(image.file_name)
        stem = file.name if file.suffix[1:].isdigit() else file.stem
        prefix = stem.rstrip(digits)
        if not 0 < len(stem) - len(prefix) <= _MOST_DIGITS:
            raise DataError(
                f"the image {image.file_name!r} is not a numbered frame of a video, "
                "like frame_000012.png or clip/12.jpg"
            )
        reel = reels.setdefault((file.parent, prefix), Reel(_names(file.parent, prefix), {}))
        if reel.frames.setdefault(int(stem[len(prefix) :]) - (first_frame or 0), image) != image:
            raise DataError(f"{image.file_name!r} is listed twice; export each video by itself")
    # FFmpeg numbers images from 1, and CVAT from 0.
    if first_frame is None and min((min(own.frames) for own in reels.values()), default=0) == 1:
        raise DataError(
            "its images start at number 1; say whether a video's first frame is 0 or 1 "
            f"with `first_frame` in {FILE_NAME}"
        )
    return list(reels.values())


def _names(folder: PureWindowsPath, prefix: str) -> list[str]:
    whole = prefix.rstrip(_SEPARATORS)
    short = whole.removesuffix("frame").removesuffix("img").rstrip(_SEPARATORS)
    return [name for name in (short, *reversed(folder.parts), whole) if name] or [prefix]
