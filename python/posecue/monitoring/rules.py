"""Which of a camera's events are told, and in which zones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from posecue.events import Event
from posecue.monitoring.areas import Area


@dataclass(frozen=True)
class Rules:
    actions: frozenset[str] | None = None  # none: all
    zones: Mapping[str, Area] = field(default_factory=dict)
    only_in: frozenset[str] = frozenset()
    ignored: tuple[Area, ...] = ()


class Sieve:
    """An action that begins where it is not wanted starts once its actor comes to where it is."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._zones_by_id: dict[str, list[str]] = {}

    @property
    def open_ids(self) -> list[str]:
        return list(self._zones_by_id)

    def sift(self, events: Iterable[Event], *, have_actor: bool = True) -> list[Event]:
        """Events with no actor are of the whole picture, so zones and masks do not touch them."""
        rules = self._rules if have_actor else Rules(self._rules.actions)
        return [told for event in events if (told := self._told(event, rules))]

    def is_open(self, event: Event) -> bool:
        return event.id in self._zones_by_id

    def _told(self, event: Event, rules: Rules) -> Event | None:
        here = [name for name, zone in rules.zones.items() if zone.holds_feet(event.box)]
        kind = event.type
        if event.id not in self._zones_by_id:
            if kind == "end" or not self._is_wanted(event, here, rules):
                return None
            kind = "start"
        zones = list(dict.fromkeys([*self._zones_by_id.get(event.id, ()), *here]))
        self._zones_by_id[event.id] = zones
        if kind == "end":
            del self._zones_by_id[event.id]
        return replace(event, type=kind, zones=zones)

    @staticmethod
    def _is_wanted(event: Event, zones: list[str], rules: Rules) -> bool:
        return (
            (rules.actions is None or event.action in rules.actions)
            and not (rules.only_in and rules.only_in.isdisjoint(zones))
            and not any(area.covers(event.box) for area in rules.ignored)
        )
