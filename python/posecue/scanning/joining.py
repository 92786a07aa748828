"""Joins the pieces of a file into one run of steps."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from posecue.detection.people import Look
from posecue.detection.steps import Step
from posecue.errors import VideoError, WorkerFileError
from posecue.events import Event
from posecue.scanning.pieces import Piece
from posecue.scanning.reading import Finding, Irregularity, Seam

# In torsos: how far someone may be from their last look before a cut at their first one after it.
_REACH = 1.5


def joined(
    readings: Iterable[tuple[Piece, Iterable[Finding]]], read: Callable[[Piece], Iterable[Finding]]
) -> Iterator[Step | Event | VideoError]:
    """From where the pieces do not fit together, `read` is given the rest as one piece."""
    roll = _Roll()
    for findings in _fitting(readings, read):
        roll.note_cut()
        for finding in findings:
            yield roll.renumber(finding) if isinstance(finding, Step) else finding


def _fitting(
    readings: Iterable[tuple[Piece, Iterable[Finding]]], read: Callable[[Piece], Iterable[Finding]]
) -> Iterator[Iterator[Step | Event | VideoError]]:
    chain = _Chain()
    for piece, findings in readings:
        yield chain.link(iter(findings))
        if chain.is_broken:
            rest = replace(piece, start=chain.resume_time, stop=math.inf, origin=None)
            yield _Chain().link(iter(read(rest)))
        if chain.seam is None:
            return


class _Chain:
    """Checks that each piece begins with the frame at which the one before ended."""

    def __init__(self) -> None:
        self.seam: Seam | None = None
        self.is_broken = False
        self.resume_time = 0.0

    def link(self, findings: Iterator[Finding]) -> Iterator[Step | Event | VideoError]:
        expected, self.seam = self.seam, None
        if expected and (first := next(findings, None)) != expected:
            if isinstance(first, WorkerFileError):
                yield first
            else:
                self.is_broken = True
            return
        for finding in findings:
            if isinstance(finding, Seam):
                self.seam = finding
            elif isinstance(finding, Irregularity):
                self.is_broken = True
            else:
                if isinstance(finding, Step):
                    self.resume_time = math.nextafter(finding.time, math.inf)
                yield finding


class _Roll:
    """Each piece numbers people from 1. Here they keep one number, and so their actions."""

    def __init__(self) -> None:
        self._latest: Sequence[Look] = ()
        self._numbers: dict[int, int] = {}
        self._count = 0
        self._is_after_cut = False

    def note_cut(self) -> None:
        self._is_after_cut = True

    def renumber(self, step: Step) -> Step:
        if step.starts_afresh:
            self._latest, self._numbers = (), {}
        if not (step.sight and step.sight.looks):
            return step
        looks = step.sight.looks
        known = _recognised(looks, self._latest) if self._is_after_cut else self._numbers
        self._is_after_cut = False
        self._numbers = {look.person: known.get(look.person) or self._new() for look in looks}
        self._latest = [replace(look, person=self._numbers[look.person]) for look in looks]
        return replace(step, sight=replace(step.sight, looks=self._latest))

    def _new(self) -> int:
        self._count += 1
        return self._count


def _recognised(looks: Sequence[Look], earlier: Sequence[Look]) -> dict[int, int]:
    """People's earlier numbers by their present ones, pairing the nearest first."""
    pairs = sorted(
        (math.dist(now.anchor, then.anchor) / then.anchor[2], now.person, then.person)
        for now in looks
        for then in earlier
    )
    numbers: dict[int, int] = {}
    for distance, present, former in pairs:
        if distance <= _REACH and present not in numbers and former not in numbers.values():
            numbers[present] = former
    return numbers
