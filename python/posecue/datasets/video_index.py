"""Finds the video that an export was made from, as no export holds it."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from posecue.datasets.files import is_video
from posecue.datasets.names import tidy
from posecue.datasets.problems import DataError


def home_of(export: Path) -> Path:
    """The folder into which the export was unpacked."""
    folder = export.parent
    if folder.resolve().name != "annotations":
        return folder
    return folder.parent if folder.name == "annotations" else folder / ".."


class VideoIndex:
    def __init__(self, videos: Sequence[Path]) -> None:
        self._named: dict[str, list[Path]] = {}
        self._under: dict[Path, list[Path]] = {}
        for video in videos:
            for name in (video.name, video.stem):
                self._named.setdefault(tidy(name).casefold(), []).append(video)
            for folder in video.parents:
                self._under.setdefault(folder, []).append(video)

    def named(self, export: Path, names: Sequence[str]) -> Path:
        """The video with the first of these names that any has."""
        if video := self._find(export, names):
            return video
        wanted = PureWindowsPath(names[0]).name
        raise _missing(export, f"the video {wanted!r}")

    def beside(self, export: Path, hints: Sequence[str]) -> Path:
        """For an export of one video, which it does not name for sure."""
        home = home_of(export)
        own = self._under.get(home, [])
        if len(own) == 1:
            return own[0]
        if video := self._find(export, [*hints, export.stem, home.resolve().name]):
            return video
        if not own:
            raise _missing(export, "the video that was labelled")
        raise DataError(
            f"it does not say which of the {len(own)} videos in {home} it labels; "
            "keep it in a folder with only its video, or name it after the video"
        )

    def _find(self, export: Path, names: Sequence[str]) -> Path | None:
        home = home_of(export)
        for name in (Path(PureWindowsPath(tidy(own).casefold()).name) for own in names):
            # A video that was converted keeps its stem.
            same_stem = self._named.get(name.stem, []) if is_video(name) else []
            found = self._named.get(name.name, same_stem)
            found = [own for own in found if own.is_relative_to(home)] or found
            if len(found) > 1:
                raise DataError(f"its video may be {found[0]} or {found[1]}; keep one")
            if found:
                return found[0]
        return None


def _missing(export: Path, video: str) -> DataError:
    folder = home_of(export).resolve()
    return DataError(f"put {video} in {folder}; exported images lack the timing that motion needs")
