"""Reads "CVAT for video 1.1", as exported from a task, a job or a project."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

from posecue.datasets.cvat_shapes import attributes_of, box_of, is_outside, points_of
from posecue.datasets.documents import read_xml
from posecue.datasets.drafts import DraftVideo, FrameNumber
from posecue.datasets.names import LONGEST_LABEL, tidy
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.sightings import ExportedVideo, Sighting
from posecue.datasets.video_index import VideoIndex

_SIDES = ("original_size/width", "original_size/height")


@dataclass(frozen=True)
class _Task:
    meta: Element
    start: int
    step: int
    # Frames are the source's, but a project numbers on from the earlier tasks of a subset.
    offset: int
    # A job has some of its details beside it, and a task has them within it.
    beside: Mapping[str, str]

    def detail(self, tag: str) -> str:
        return _text(self.meta, tag) or self.beside[tag]


def read_cvat(path: Path, index: VideoIndex, problems: Problems) -> list[ExportedVideo]:
    root = read_xml(path)
    meta = root.find("meta")
    if root.tag != "annotations" or meta is None:
        raise DataError("it is not a CVAT export, which has <annotations> and <meta>")
    if root.find("image") is not None:
        raise DataError('it is "CVAT for images"; export it as "CVAT for video 1.1"')
    tasks = _tasks(meta)
    sightings: dict[str, list[Sighting]] = {key: [] for key in tasks}
    only_task = next(iter(tasks)) if len(tasks) == 1 else ""
    for number, track in enumerate(root.findall("track")):
        place = f"{path}: track {track.get('id', str(number))[:20]}"
        with problems.at(place):
            key = track.get("task_id", only_task)
            if key not in tasks:
                raise DataError(f"its task_id, {key!r}, is not among the tasks in <meta>")
            sightings[key] += _sightings(place, str(number), track, tasks[key])
    videos = []
    for key, task in tasks.items():
        place = f"{path}: {task.meta.tag} {key}".rstrip()
        with problems.at(place):
            video = _video(place, _source(path, task, index, len(tasks) == 1), task)
            videos.append(ExportedVideo(video, sightings[key]))
    return videos


def _tasks(meta: Element) -> dict[str, _Task]:
    tasks = {}
    beside = {tag: _text(meta, tag) for tag in ("source", *_SIDES)}
    offset, subset = 0, None
    for own in [*meta.findall("task"), *meta.findall("job"), *meta.findall("project/tasks/task")]:
        if _text(own, "subset") != subset:
            offset, subset = 0, _text(own, "subset")
        start = _whole("start_frame", _text(own, "start_frame") or "0")
        step = _whole("step", re.sub(r"step\s*=", "", _text(own, "frame_filter")) or "1") or 1
        tasks[_text(own, "id")] = _Task(own, start, step, offset, beside)
        offset += start + step * _whole("size", _text(own, "size") or "0")
    if not tasks:
        raise DataError("<meta> describes no task, job or project")
    return tasks


def _source(path: Path, task: _Task, index: VideoIndex, alone: bool) -> Path:
    if _text(task.meta, "mode") == "annotation":
        raise DataError("it was made from images; make the CVAT task from the video")
    name = _text(task.meta, "name")
    if source := task.detail("source"):
        return index.named(path, [source])
    return index.beside(path, [name]) if alone else index.named(path, [name])


def _video(place: str, source: Path, task: _Task) -> DraftVideo:
    if _text(task.meta, "flipped").lower() == "true":
        raise DataError("its frames were flipped in CVAT, so its shapes do not fit the video")
    width, height = (_whole("original_size", task.detail(tag) or "0") for tag in _SIDES)
    stop = _whole("stop_frame", _text(task.meta, "stop_frame") or "0")
    return DraftVideo(
        place,
        source,
        size=(width, height) if width and height else None,
        extent=(FrameNumber(task.start), FrameNumber(stop)) if stop else None,
    )


def _sightings(place: str, key: str, track: Element, task: _Task) -> Iterator[Sighting]:
    label = tidy(track.get("label", ""))
    if len(label) > LONGEST_LABEL:
        raise DataError(f"its label has over {LONGEST_LABEL} characters")
    group = None if track.get("group_id", "0") == "0" else track.get("group_id")
    shapes = [(_whole("frame", own.get("frame", "")) - task.offset, own) for own in track]
    # A shape that was drawn on one frame is exported as a track that ends at once.
    is_tracked = sum(not is_outside(own) for own in track) > 1
    run = 0
    for frame, shape in sorted(shapes, key=lambda pair: pair[0]):
        if is_outside(shape):
            run += 1
            continue
        if frame < task.start or (frame - task.start) % task.step:
            raise DataError(
                f"frame {frame} is not one of the task's, which start at {task.start} "
                f"and step by {task.step}"
            )
        points = points_of(shape)
        try:
            box = box_of(shape)
        except DataError as error:
            raise DataError(f"frame {frame}: {error}") from None
        own_key, own_run = (key, run) if is_tracked else (None, frame)
        yield Sighting(
            place, frame, label, own_key, own_run, box, points, attributes_of(shape), group
        )


def _text(element: Element, tag: str) -> str:
    return element.findtext(tag, "").strip()


def _whole(name: str, text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
        raise DataError(f"`{name}` must be a whole number below a billion, not {text[:20]!r}")
    return int(text)
