"""Tells which of an export's labels are actions, people and objects."""

from collections.abc import Iterator, Sequence

from posecue.datasets.names import folded, means_no_action, tidy
from posecue.datasets.problems import Problems
from posecue.datasets.schema import FILE_NAME, Settings
from posecue.datasets.sightings import ExportedVideo, Sighting, by_frame

_ACTION_ATTRIBUTES = ("action", "activity", "behavior", "behaviour")
_PEOPLE = {"person", "people", "human", "actor", "pedestrian", "body", "skeleton", "pose"}
_DWARFING_AREA = 4.0
_UNSET = ("", "__undefined__")


class Roles:
    """A label has one role throughout a data set."""

    def __init__(
        self, videos: Sequence[ExportedVideo], settings: Settings, problems: Problems
    ) -> None:
        self.objects = settings.object_names()
        self._stated = {folded(name): tidy(name) for name in settings.actions}
        sightings = [own for video in videos for own in video.sightings]
        self._people = {
            own.label
            for own in sightings
            if self._attribute_actions(own) is not None
            or means_no_action(own.label)
            or (folded(own.label) in _PEOPLE and folded(own.label) not in self._stated)
        }
        marked = {own.label for own in sightings if self._is_marked_actor(own)} - self.objects
        actors = marked | {own.label for own in sightings if folded(own.label) in self._stated}
        plain = {own.label for own in sightings} - actors - self._people - self.objects
        groups = list(_groups(videos))
        self.objects |= plain & {label for group in groups if group & actors for label in group}
        plain -= self.objects
        # A bare box is an action, unless actors look otherwise or it seems to go with one.
        paired = {label for group in groups if len(group & plain) > 1 for label in group}
        unsure = plain if marked else paired | (plain - set(_labels_not_dwarfed(videos)))
        places = {own.label: own.place for own in reversed(sightings)}
        for label in sorted(unsure & plain):
            problems.add(
                places[label],
                f"{label!r} may be an action or an object; "
                f"list it under `actions` or `objects` in {FILE_NAME}",
            )

    def actions_of(self, sighting: Sighting) -> list[str]:
        if sighting.label in self.objects:
            return []
        if sighting.label in self._people:
            return self._attribute_actions(sighting) or []
        return [sighting.label]

    def _is_marked_actor(self, sighting: Sighting) -> bool:
        is_named_skeleton = bool(sighting.points) and sighting.label not in self._people
        return is_named_skeleton or self._attribute_actions(sighting) is not None

    def _attribute_actions(self, sighting: Sighting) -> list[str] | None:
        """None if no attribute is about actions."""
        attributes = sighting.attributes
        chosen = [tidy(attributes[name]) for name in _ACTION_ATTRIBUTES if name in attributes]
        ticks = {
            self._stated[name]: value.lower() == "true"
            for name, value in attributes.items()
            if name in self._stated and value.lower() in ("true", "false")
        }
        if not chosen and not ticks:
            return None
        names = dict.fromkeys([*chosen, *filter(ticks.get, ticks)])
        return [name for name in names if name not in _UNSET and not means_no_action(name)]


def _groups(videos: Sequence[ExportedVideo]) -> Iterator[set[str]]:
    """The labels that are grouped on one frame."""
    for video in videos:
        groups: dict[tuple[str, int], set[str]] = {}
        for own in video.sightings:
            if own.group:
                groups.setdefault((own.group, own.frame), set()).add(own.label)
        yield from groups.values()


def _labels_not_dwarfed(videos: Sequence[ExportedVideo]) -> Iterator[str]:
    """Leaves out those that only ever occur beside a much larger shape."""
    for shapes in (own for video in videos for own in by_frame(video.sightings)):
        areas = [abs((x1 - x0) * (y1 - y0)) for x0, y0, x1, y1 in map(Sighting.bounds, shapes)]
        least = max(areas) / _DWARFING_AREA
        yield from (own.label for own, area in zip(shapes, areas, strict=True) if area >= least)
