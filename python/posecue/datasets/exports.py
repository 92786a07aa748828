"""Reads the exports of annotation tools, together with the videos beside them."""

import re
from collections.abc import Sequence
from pathlib import Path

from posecue.datasets.coco import read_coco
from posecue.datasets.cvat import read_cvat
from posecue.datasets.drafts import DraftVideo
from posecue.datasets.names import means_no_action
from posecue.datasets.problems import Problems
from posecue.datasets.roles import Roles
from posecue.datasets.schema import FILE_NAME, Settings
from posecue.datasets.tracks import with_performances
from posecue.datasets.video_index import VideoIndex

_HEAD_BYTES = 1 << 16
_SIGNS = {
    ".xml": re.compile(rb"<annotations[\s>]|<!DOCTYPE annotations"),
    ".json": re.compile(rb'"(images|annotations|categories)"\s*:\s*\[\s*[{\]]'),
}


def is_export(path: Path) -> bool:
    """Told by its start, so that a damaged export is reported and a camera's notes are not."""
    sign = _SIGNS.get(path.suffix.lower())
    if sign is None or path.name.lower() == FILE_NAME or not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # as UTF-16 pads its letters
    return not head or bool(sign.search(head))


def read_exports(
    top: Path,
    exports: Sequence[Path],
    videos: Sequence[Path],
    settings: Settings,
    problems: Problems,
) -> list[DraftVideo]:
    """`videos` are all those under `top`. Any in none/ show no action."""
    negatives = {own: None for own in videos if means_no_action(own.relative_to(top).parts[0])}
    index = VideoIndex([own for own in videos if own not in negatives])
    exported = []
    for path in exports:
        with problems.at(path):
            if path.suffix.lower() == ".xml":
                exported += read_cvat(path, index, problems)
            else:
                exported += read_coco(path, index, settings.first_frame, problems)
    roles = Roles(exported, settings, problems)
    drafts = []
    for own in exported:
        with problems.at(own.video.place):
            drafts.append(with_performances(own, roles))
    if not problems and not any(draft.performances for draft in drafts):
        problems.add(
            exports[0], "no shape has an action; name it in the label or an attribute `action`"
        )
    return drafts + [DraftVideo(str(own), own) for own in negatives]
