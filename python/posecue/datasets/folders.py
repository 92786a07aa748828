"""Reads folders of clips, one an action."""

from collections.abc import Sequence
from pathlib import Path

from posecue.datasets.drafts import DraftPerformance, DraftVideo
from posecue.datasets.files import is_stray
from posecue.datasets.names import folded, means_no_action, tidy
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.schema import FILE_NAME, Settings

_SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}


def read_folders(
    top: Path, clips: Sequence[Path], settings: Settings, problems: Problems
) -> list[DraftVideo]:
    """`clips` are all videos under `top`."""
    folders: dict[str, list[Path]] = {
        own.name: [] for own in sorted(top.iterdir()) if own.is_dir() and not is_stray(own.name)
    }
    for clip in clips:
        if clip.parent == top:
            problems.add(clip, "move it into a folder named after its action, or into none/")
        else:
            folders[clip.relative_to(top).parts[0]].append(clip)
    stated = set(map(tidy, settings.actions))
    videos = []
    for name, own in folders.items():
        folder = top / name
        if means_no_action(name):
            videos += [DraftVideo(str(clip), clip) for clip in own]
            continue
        with problems.at(folder):
            if not own:
                raise DataError("this action has no clip; add videos or remove the folder")
            if tidy(name) not in stated:
                _check_is_action(folder, own, alone=len(folders) == 1)
            performance = DraftPerformance(str(folder), name)
            videos += [DraftVideo(str(clip), clip, [performance]) for clip in own]
    return videos


def _check_is_action(folder: Path, clips: Sequence[Path], alone: bool) -> None:
    """A path one level too high would train the actions "train" and "test", or just "data"."""
    inner = {clip.relative_to(folder).parts[0] for clip in clips if clip.parent != folder}
    wraps = alone and len(inner) > 1 and all(clip.parent != folder for clip in clips)
    if wraps or (inner and folded(folder.name) in _SPLITS) or any(map(means_no_action, inner)):
        raise DataError(
            "this looks like a data set, not an action; give its path instead, "
            f"or list {folder.name!r} under `actions` in {FILE_NAME}"
        )
