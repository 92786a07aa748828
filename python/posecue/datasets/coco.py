"""Reads COCO keypoints whose images are numbered frames of videos."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from posecue.datasets.coco_frames import Reel, reels_of
from posecue.datasets.coco_schema import Annotation, Category, Document
from posecue.datasets.documents import read_json, typed
from posecue.datasets.drafts import Point
from posecue.datasets.joints import check_skeleton
from posecue.datasets.names import folded, tidy
from posecue.datasets.problems import DataError, Problems
from posecue.datasets.sightings import ExportedVideo, Sighting, enclosing
from posecue.datasets.video_index import VideoIndex
from posecue.events import Box

_PAIRED = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_USUAL_POINTS = ("nose", *(f"{side}_{name}" for name in _PAIRED for side in ("left", "right")))


def read_coco(
    path: Path, index: VideoIndex, first_frame: int | None, problems: Problems
) -> list[ExportedVideo]:
    document = typed(read_json(path), Document)
    categories = {str(own.id): own for own in document.categories}
    reels = reels_of(document.images, first_frame)
    frames = {str(image.id): frame for reel in reels for frame, image in reel.frames.items()}
    if len(frames) < len(document.images) or len(categories) < len(document.categories):
        raise DataError("two images or two categories have the same id")
    on_image: dict[str, list[Sighting]] = {key: [] for key in frames}
    for number, entry in enumerate(document.annotations):
        place = f"{path}: annotations[{number}]"
        with problems.at(place):
            annotation = typed(entry, Annotation)
            image, category = str(annotation.image_id), str(annotation.category_id)
            if image not in frames or category not in categories:
                raise DataError(f"its image ({image}) or category ({category}) is not listed")
            sighting = _sighting(place, frames[image], annotation, categories[category])
            if not annotation.iscrowd and (sighting.box or any(sighting.points.values())):
                on_image[image].append(sighting)
    videos = []
    for reel in reels:
        with problems.at(reel.place(path)):
            video = reel.video(path, index, alone=len(reels) == 1)
            videos.append(ExportedVideo(video, list(_in_runs(reel, on_image))))
    return videos


def _sighting(place: str, frame: int, annotation: Annotation, category: Category) -> Sighting:
    attributes = {folded(name): _text(value) for name, value in annotation.attributes.items()}
    if annotation.action is not None:
        attributes["action"] = annotation.action
    track = attributes.get("trackid") if annotation.track_id is None else str(annotation.track_id)
    values = annotation.keypoints or []
    points = _points(values, category.keypoints or _USUAL_POINTS) if values else {}
    box = annotation.box()
    if box and any(points.values()) and _only_encloses(box, points, values):
        box = None
    return Sighting(place, frame, tidy(category.name), track or None, 0, box, points, attributes)


def _text(value: object) -> str:
    """Some tools write every number with a point, and track 4.0 is track 4."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _points(values: Sequence[float], names: Sequence[str]) -> dict[str, Point | None]:
    if len(values) != 3 * len(names):
        raise DataError(f"it has {len(values)} keypoint values, not 3 for each of {len(names)}")
    check_skeleton(names)
    rows = zip(names, values[::3], values[1::3], values[2::3], strict=True)
    return {name: (x, y) if visibility > 0 else None for name, x, y, visibility in rows}


def _only_encloses(box: Box, points: Mapping[str, Point | None], values: Sequence[float]) -> bool:
    """CVAT gives a skeleton the box of its points, which cuts off the head and feet."""
    present = [point for point in points.values() if point]
    every = list(zip(values[::3], values[1::3], strict=True))
    return any(math.dist(box, enclosing(own)) < 1 for own in (present, every))


def _in_runs(reel: Reel, on_image: Mapping[str, list[Sighting]]) -> Iterator[Sighting]:
    """A track breaks at each listed image that lacks it."""
    seen: dict[tuple[str | None, str], tuple[int, int]] = {}
    for order, frame in enumerate(sorted(reel.frames)):
        for own in on_image[str(reel.frames[frame].id)]:
            last, run = seen.get((own.track, own.label), (order, 0))
            run += order - last > 1
            seen[own.track, own.label] = order, run
            yield replace(own, run=run)
