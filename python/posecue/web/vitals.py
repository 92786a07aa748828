"""The cameras' health and counts, for `/health` and Prometheus."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from posecue.events import Message, Status

# Statuses come once a second, unless something hangs.
_STALE_SECONDS = 10.0


class Vitals(Collector):
    """An outlet. `cameras` gives each one's actions, so that counts exist from zero."""

    def __init__(self, cameras: Mapping[str, Sequence[str]]) -> None:
        self.statuses = {name: Status(source=name, time=0, state="connecting") for name in cameras}
        self._heard = dict.fromkeys(cameras, time.monotonic())
        self._outages = dict.fromkeys(cameras, 0)
        self._starts = {(name, action): 0 for name, own in cameras.items() for action in own}
        self._newest = Status(source="", time=0, state="connecting")
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def __call__(self, message: Message) -> None:
        if isinstance(message, Status):
            was_online = self.statuses[message.source].state == "online"
            self._outages[message.source] += was_online and message.state != "online"
            self._newest = self.statuses[message.source] = message
            self._heard[message.source] = time.monotonic()
        elif message.type == "start":
            key = message.source, message.action
            self._starts[key] = self._starts.get(key, 0) + 1

    def health(self) -> dict[str, Any]:
        problems = [f"{name}: {fault}" for name in self.statuses if (fault := self._fault(name))]
        problems += [f"{s.source}: {s.view_note}" for s in self.statuses.values() if _is_blind(s)]
        if self._newest.log_error:
            problems.append(f"the event log: {self._newest.log_error}")
        problems += sorted({f"evidence: {error}" for error in self._evidence_errors()})
        return {"ok": not problems, "problems": problems, "cameras": self.statuses}

    def metrics(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        gauge, counter = GaugeMetricFamily, CounterMetricFamily
        for kind, name, meaning, value_of in (
            (gauge, "online", "1 while frames arrive", lambda s: not self._fault(s.source)),
            (gauge, "input_fps", "Frames received a second", lambda s: s.input_fps),
            (gauge, "processed_fps", "Frames looked at a second", lambda s: s.processed_fps),
            (gauge, "open_events", "Actions under way", lambda s: len(s.open_ids)),
            (gauge, "view_lost", "1 while turned away or covered", _is_blind),
            (counter, "dropped_frames", "Frames that came too fast", lambda s: s.dropped),
            (counter, "outages", "Times it went offline", lambda s: self._outages[s.source]),
        ):
            family = kind(f"posecue_camera_{name}", meaning, labels=["source"])
            for status in self.statuses.values():
                family.add_metric([status.source], value_of(status))
            yield family
        events = counter("posecue_events", "Actions started", labels=["source", "action"])
        for labels, count in list(self._starts.items()):
            events.add_metric(labels, count)
        yield events
        yield gauge("posecue_log_position", "The newest position", self._newest.position)
        yield gauge("posecue_log_failing", "1 while writes fail", bool(self._newest.log_error))
        yield gauge("posecue_evidence_failing", "1 while writes fail", any(self._evidence_errors()))

    def _fault(self, name: str) -> str:
        if time.monotonic() > self._heard[name] + _STALE_SECONDS:
            return self.statuses[name].reason or "its status is overdue"
        status = self.statuses[name]
        return "" if status.state == "online" else status.reason or status.state

    def _evidence_errors(self) -> Iterator[str]:
        return (status.evidence_error for status in self.statuses.values() if status.evidence_error)


def _is_blind(status: Status) -> bool:
    return status.view in ("turned", "covered")
