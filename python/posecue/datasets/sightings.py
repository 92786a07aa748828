"""What annotation tools export: labelled shapes, frame by frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from posecue.datasets.drafts import DraftVideo, Point
from posecue.events import Box


@dataclass(frozen=True, eq=False, slots=True)
class Sighting:
    place: str  # of its track, if it has one
    frame: int
    label: str
    track: str | None
    # Counts the breaks in its track so far: within one run, the shape never left.
    run: int
    box: Box | None = None
    points: Mapping[str, Point | None] = field(default_factory=dict)
    attributes: Mapping[str, str] = field(default_factory=dict)  # by folded name
    group: str | None = None

    def bounds(self) -> Box:
        return self.box or enclosing([point for point in self.points.values() if point])


@dataclass(frozen=True)
class ExportedVideo:
    video: DraftVideo  # with no performances yet
    sightings: Sequence[Sighting]


def enclosing(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def by_frame(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    frames: dict[int, list[Sighting]] = {}
    for sighting in sightings:
        frames.setdefault(sighting.frame, []).append(sighting)
    return [frames[number] for number in sorted(frames)]
