"""An online Viterbi search for the best path that ends at each new node and began within a window.

A path takes one node from each of a rising run of steps, and may skip steps for a short gap. Its
score is the sum of its nodes' and links' scores. A node keeps its best score for each step at
which a path may have begun, so old beginnings drop out of the window exactly.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Generic, TypeVar

import numpy as np

from posecue.arrays import Floats, Integers

Nodes = TypeVar("Nodes")

Links = tuple[Integers, Integers, Floats]
"""Later nodes in rising order; earlier nodes, counted on through the earlier steps; scores."""


@dataclass(frozen=True, slots=True)
class _Step(Generic[Nodes]):
    time: float
    slot: int
    nodes: Nodes
    totals: Floats  # [node, slot of the step at which the path began]
    links: Links | None
    earlier_totals: list[Floats]  # of the steps that the links come from


class Beam(Generic[Nodes]):
    """`Nodes` is whatever describes one step's nodes. Memory is bounded by `most_steps`."""

    def __init__(
        self,
        link: Callable[[Sequence[Nodes], Nodes], Links],
        *,
        window: float,
        most_steps: int,
    ) -> None:
        self._link, self._window = link, window
        self._steps: deque[_Step[Nodes]] = deque(maxlen=most_steps)
        self._slot_times = np.full(most_steps, -np.inf)
        self._slot = 0

    def advance(self, time: float, nodes: Nodes, scores: Floats, gap: float) -> Floats:
        """Adds a step, linked to those up to `gap` before. Returns each node's best path score."""
        self._slot = slot = (self._slot + 1) % len(self._slot_times)
        self._slot_times[slot] = time
        totals = np.full((len(scores), len(self._slot_times)), -np.inf)
        earlier = [*takewhile(lambda step: time - step.time <= gap, reversed(self._steps))][::-1]
        earlier_totals = [step.totals for step in earlier]
        links = self._link([step.nodes for step in earlier], nodes) if earlier else None
        if links is not None and len(links[0]):
            later, sources, link_scores = links
            # A slot that has come round again must not inherit the paths of its last step.
            for step in earlier:
                np.copyto(step.totals, -np.inf, where=self._slot_times > step.time)
            reached = np.concatenate(earlier_totals).take(sources, axis=0)
            reached += link_scores[:, None]
            is_first = np.ones(len(later), bool)
            np.not_equal(later[1:], later[:-1], out=is_first[1:])
            totals[later[is_first]] = np.maximum.reduceat(reached, is_first.nonzero()[0])
            totals[:, self._slot_times < time - self._window] = -np.inf
        totals[:, slot] = 0
        totals += scores[:, None]
        self._steps.append(_Step(time, slot, nodes, totals, links, earlier_totals))
        return totals.max(axis=1)

    def path(self, node: int) -> list[tuple[Nodes, int]]:
        """The best path to a node of the newest step, oldest first."""
        step = self._steps[-1]
        slot = int(step.totals[node].argmax())
        path = [(step.nodes, node)]
        while step.slot != slot:
            assert step.links is not None
            later, sources, link_scores = step.links
            mine = later == node
            totals = np.concatenate([earlier[:, slot] for earlier in step.earlier_totals])
            node = int(sources[mine][(totals[sources[mine]] + link_scores[mine]).argmax()])
            for totals in step.earlier_totals:
                if node < len(totals):
                    break
                node -= len(totals)
            step = next(step for step in self._steps if step.totals is totals)
            path.append((step.nodes, node))
        return path[::-1]
