"""The half of detection that needs no pixels: steps to events."""

from posecue.detection.episode import Episode
from posecue.detection.pursuits import pursuit_of
from posecue.detection.reports import Report
from posecue.detection.steps import Step
from posecue.events import Event
from posecue.model import Model


class Reporter:
    """Pursues the actions in one video's steps, and tells of them."""

    def __init__(self, model: Model, source: str) -> None:
        self._model, self._source = model, source
        self._pursuit = pursuit_of(model)
        self._reports: dict[Episode, Report] = {}
        self._moved: list[Episode] = []

    @property
    def open_ids(self) -> list[str]:
        return [report.id for report in self._reports.values()]

    def advance(self, step: Step) -> list[Event]:
        events = self.finish() if step.starts_afresh else []
        events += [self._reports.pop(episode).end() for episode in self._pursuit.expire(step.time)]
        self._moved = self._pursuit.advance(step.sight) if step.sight else []
        for episode in self._moved:
            if episode not in self._reports:
                self._reports[episode] = Report(episode, self._model, self._source, step.size)
            events += self._reports[episode].progress()
        return events

    def moments(self) -> list[Event]:
        return [event for episode in self._moved for event in self._reports[episode].moments()]

    def finish(self) -> list[Event]:
        """Ends the open events."""
        events = [report.end() for report in self._reports.values()]
        self._reports, self._moved = {}, []
        self._pursuit = pursuit_of(self._model)
        return events
