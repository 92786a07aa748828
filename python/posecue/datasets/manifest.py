"""Reads the videos that a posecue.json lists."""

import os
from collections.abc import Sequence
from pathlib import Path

from posecue.datasets.documents import typed
from posecue.datasets.drafts import (
    DraftKeyframe,
    DraftPerformance,
    DraftVideo,
    FrameNumber,
    Moment,
    Stretch,
)
from posecue.datasets.joints import JOINT_NAMES, point_name
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.schema import KeyframeEntry, PerformanceEntry, VideoEntry


def read_listed(path: Path, entries: Sequence[object], problems: Problems) -> list[DraftVideo]:
    """Entries are typed one by one, so that a mistake in one does not hide the next."""
    videos = []
    for index, entry in enumerate(entries):
        place = f"{path}: videos[{index}]"
        with problems.at(place):
            videos.append(_video(place, typed(entry, VideoEntry), path.parent, problems))
    return videos


def _video(place: str, entry: VideoEntry, folder: Path, problems: Problems) -> DraftVideo:
    performances = []
    for index, own in enumerate(entry.performances):
        inner = f"{place}.performances[{index}]"
        with problems.at(inner):
            performances.append(_performance(inner, own, problems))
    path = folder / entry.path.replace("\\", "/")
    try:
        os.fsencode(path)
    except UnicodeError:
        raise DataError(f"no file can have the name {entry.path!r}") from None
    person = None if entry.person is None else str(entry.person)
    return DraftVideo(place, path, performances, person, entry.size, _stretch(entry))


def _performance(place: str, entry: PerformanceEntry, problems: Problems) -> DraftPerformance:
    keyframes = []
    for index, own in enumerate(entry.keyframes):
        inner = f"{place}.keyframes[{index}]"
        with problems.at(inner):
            keyframes.append(_keyframe(inner, own))
    return DraftPerformance(place, entry.action, _stretch(entry), keyframes)


def _keyframe(place: str, entry: KeyframeEntry) -> DraftKeyframe:
    for name in entry.joints:
        if point_name(name) is None:
            raise DataError(f"{name!r} is no joint; the joints are {', '.join(JOINT_NAMES)}")
    return DraftKeyframe(place, _moment(entry), entry.box, entry.joints, entry.objects)


def _moment(entry: KeyframeEntry) -> Moment:
    if entry.frame is not None and entry.time is None:
        return FrameNumber(entry.frame)
    if entry.time is not None and entry.frame is None:
        return entry.time
    raise DataError("give either `frame` or `time`")


def _stretch(entry: VideoEntry | PerformanceEntry) -> Stretch | None:
    if entry.frames is None:
        return entry.seconds
    if entry.seconds is not None:
        raise DataError("give `frames` or `seconds`, not both")
    return FrameNumber(entry.frames[0]), FrameNumber(entry.frames[1])
