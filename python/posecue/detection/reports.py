"""Tells an episode as its start, update and end events."""

from typing import Literal

from posecue._core import PART_CELLS
from posecue.detection.episode import Episode
from posecue.events import Box, Event, TrackRow, new_event_id
from posecue.model import Model

UPDATE_SECONDS = 0.25
MOST_TRACK_ROWS = 128


class Track:
    """Boxes over time. When it fills up it keeps every other row, so it stays evenly spread."""

    def __init__(self) -> None:
        self._rows: list[TrackRow] = []
        self._newest: list[TrackRow] = []
        self._stride = 1
        self._count = 0

    def add(self, row: TrackRow) -> None:
        is_kept = self._count % self._stride == 0
        self._count += 1
        self._newest = [] if is_kept else [row]
        if is_kept:
            self._rows.append(row)
        if len(self._rows) == MOST_TRACK_ROWS:
            self._newest = self._rows[-1:]
            self._rows = self._rows[::2]
            self._stride *= 2

    def rows(self) -> list[TrackRow]:
        return self._rows + self._newest


class Report:
    def __init__(self, episode: Episode, model: Model, source: str, size: tuple[int, int]):
        self.id = new_event_id()
        self._episode, self._model, self._source, self._size = episode, model, source, size
        self._track = Track()
        self._pose = 0
        self._told: float | None = None

    def progress(self) -> list[Event]:
        """Takes in the episode's fresh nodes. Returns a start, now and then an update, or none."""
        for candidates, row in self._episode.fresh:
            self._track.add((candidates.time, *self._fractions(candidates.boxes[row].tolist())))
            # The judge may name an action where only another's templates found the person.
            if candidates.action[row] == self._episode.action:
                self._pose = int(candidates.pose[row])
        # An update shows the present, not where someone who is lost was last seen.
        time, is_current = self._episode.time, self._episode.time == self._episode.confirmed
        if self._told is not None and not (is_current and time - self._told >= UPDATE_SECONDS):
            return []
        event = self._event("start" if self._told is None else "update", [])
        self._told = time
        return [event]

    def end(self) -> Event:
        return self._event("end", self._track.rows())

    def moments(self) -> list[Event]:
        return [self._event("update", [], node) for node in range(len(self._episode.fresh))]

    def _event(
        self, kind: Literal["start", "update", "end"], track: list[TrackRow], node: int = -1
    ) -> Event:
        episode, action = self._episode, self._model.actions[self._episode.action]
        candidates, row = episode.fresh[node]
        matches = candidates.matches
        names = self._model.actions[candidates.action[row]].part_names
        half = float(matches.cell_size[row]) * PART_CELLS / 4
        parts = {
            name: self._fractions([x - half, y - half, x + half, y + half])
            for name, (x, y) in zip(names, matches.points[row, 1:].tolist(), strict=False)
            if name in action.part_names
        }
        return Event(
            type=kind,
            id=self.id,
            source=self._source,
            action=action.name,
            score=round(action.score(episode.peak), 3),
            start=episode.start,
            time=candidates.time,
            box=self._fractions(candidates.boxes[row].tolist()),
            pose=self._pose,
            parts={name: box for name, box in parts.items() if box[0] < box[2] and box[1] < box[3]},
            track=track,
        )

    def _fractions(self, box: list[float]) -> Box:
        width, height = self._size
        return (
            _share(box[0] / width),
            _share(box[1] / height),
            _share(box[2] / width),
            _share(box[3] / height),
        )


def _share(value: float) -> float:
    """Within 0 to 1, to four places."""
    return 0.0 if value <= 0 else 1.0 if value >= 1 else int(value * 10_000 + 0.5) / 10_000
