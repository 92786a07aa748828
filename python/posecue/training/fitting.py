"""Learns templates' weights, by turns of mining with the detector and solving the SVM.

Each round also fixes the latent choices (pose, place, parts) under the weights so far, and admits
more of the unlabelled frames, the best first: the concave-convex procedure.
"""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from posecue._core import SHAPE_CHANNELS
from posecue.arrays import Floats
from posecue.detection.matcher import Matcher
from posecue.execution import each
from posecue.model import Background, Templates
from posecue.model.templates import FULL_FEATURE
from posecue.training.background import discriminant_roots
from posecue.training.cache import PlaneCache, Planes
from posecue.training.clips import Clip
from posecue.training.design import Design
from posecue.training.floors import learn_floors
from posecue.training.frames import save_arrays
from posecue.training.mining import MARGIN, Miner
from posecue.training.options import Options
from posecue.training.rows import RowLayout

LEAST_MOVING = 0.015
# Mining may prune hard: a negative that it misses is met again in a later round.
_MINING_LOSS = 0.1
_UNGATED_SHARE = 0.35
_MOST_FIRST_VISITS = 1500
# The templates that err most hide the others' mistakes, so rounds are many and at first short.
_SMALLEST_ROUND, _LARGEST_ROUND, _GROWTH = 12, 600, 0.15
# The share of unlabelled frames admitted grows to this. The worst are likely misplaced.
_MOST_ADMITTED = 0.9
_REMEMBERED_SCORES = 200

Job = tuple[Clip, np.random.Generator]


class Fit:
    """Saves its state in `folder` after each round, and goes on from a state found there."""

    def __init__(
        self,
        designs: Sequence[Design],
        background: Background,
        options: Options,
        folder: Path,
        *,
        gate: Matcher | None = None,
        scene_maps: Sequence[Floats | None] = (),
    ) -> None:
        bare = [design.without_clips() for design in designs]
        self.layout = layout = RowLayout(options.geometry, bare, background, options.cues)
        self._first_templates = {c: own for d in designs for c, own in d.templates.items()}
        self._background, self._options = background, options
        self._gate, self._scene_maps = gate, scene_maps
        folder.mkdir(parents=True, exist_ok=True)
        self._state_path = folder / "state.npz"
        self._cache = PlaneCache(layout, folder)
        self._visited = 0
        self._unlabelled = np.full((len(designs), _REMEMBERED_SCORES), np.nan)
        self._weights: tuple[Floats, Floats] = (
            np.zeros((layout.poses, layout.split), np.float32),
            np.zeros((layout.poses * layout.motions, layout.size - layout.split), np.float32),
        )

    def run(self, clips: Sequence[Clip], visits: int, progress: Callable[[float], None]) -> None:
        if self._state_path.exists():
            self._restore()
        else:
            self._begin()
        while self._visited < visits:
            progress(self._visited / visits)
            size = min(max(int(_GROWTH * self._visited), _SMALLEST_ROUND), _LARGEST_ROUND)
            self._round(clips, min(size, visits - self._visited), self._visited / visits)
            self._save()

    def extend(self, clips: Sequence[Clip], visits: int) -> None:
        """Takes in further clips, such as those that were held out. This is not saved."""
        self._cache.detach()
        rounds = max(3, -(-visits // _LARGEST_ROUND))
        for _ in range(rounds if clips else 0):
            self._round(clips, -(-visits // rounds), 1)

    def templates(self, least_score: float, kept_score: float, loss: float) -> list[Templates]:
        """The templates so far, with floors as `learn_floors` describes."""
        layout, rows = self.layout, iter(self._cache.rows_by_template())
        return [
            learn_floors(
                templates,
                design,
                layout,
                list(islice(rows, design.poses * design.motions)),
                least_score=least_score,
                kept_score=kept_score,
                loss=loss,
            )
            for templates, design in zip(
                layout.templates(*self._weights), layout.designs, strict=True
            )
        ]

    def _mining_templates(self) -> list[Templates]:
        return self.templates(-MARGIN, -MARGIN, _MINING_LOSS)

    def _miner(self, templates: list[Templates], admitted: float, gate: Matcher | None) -> Miner:
        matcher = Matcher(self._options.geometry, templates, least_moving=LEAST_MOVING, gate=gate)
        seen = [scores[np.isfinite(scores)] for scores in self._unlabelled]
        admits = self._options.semi_supervised
        admission = [np.quantile(s, 1 - admitted) if admits and len(s) else np.inf for s in seen]
        return Miner(
            self.layout, matcher, self._options, self._scene_maps, np.array(admission), self._gate
        )

    def _jobs(self, clips: Sequence[Clip], first: int, count: int, stage: int) -> list[Job]:
        """Visits go through the clips in a new order each pass, each with randomness of its own."""
        seed = self._options.seed
        passes = range(first // len(clips), (first + count) // len(clips) + 1)
        order = np.concatenate(
            [np.random.default_rng([seed, n]).permutation(len(clips)) for n in passes]
        )
        return [
            (clips[index], np.random.default_rng([seed, stage, first + offset]))
            for offset, index in enumerate(order[first % len(clips) :][:count])
        ]

    def _begin(self) -> None:
        clips = list(self._first_templates)
        jobs = self._jobs(clips, 0, min(2 * len(clips), _MOST_FIRST_VISITS), stage=0)
        miner = self._miner(self._mining_templates(), 0, None)
        designed = ((clip, rng, self._first_templates[clip]) for clip, rng in jobs)
        for planes in each(lambda job: miner.as_designed(*job), designed):
            self._cache.add(planes)
        self._start_from_discriminants()

    def _round(self, clips: Sequence[Clip], size: int, done: float) -> None:
        admitted = _MOST_ADMITTED * min(1, 2 * done)
        templates = self._mining_templates()
        # Some visits go without the gate, so that it only saves time and hides no false match.
        gated, ungated = (self._miner(templates, admitted, gate) for gate in (self._gate, None))
        jobs = self._jobs(clips, self._visited, size, stage=1)

        def visit(job: Job) -> tuple[Planes, list[float]]:
            return (ungated if job[1].random() < _UNGATED_SHARE else gated).visit(*job)

        names = [design.name for design in self.layout.designs]
        for (clip, _), (planes, scores) in zip(jobs, each(visit, jobs), strict=True):
            self._cache.add(planes)
            if scores and clip.action:
                recent = self._unlabelled[names.index(clip.action)]
                recent[:] = np.append(recent, scores)[-_REMEMBERED_SCORES:]
        self._visited += size
        self._weights = self._cache.solve(self._options.seed)

    def _save(self) -> None:
        shape, motion = self._weights
        own = {"visited": self._visited, "unlabelled": self._unlabelled}
        save_arrays(self._state_path, shape=shape, motion=motion, **own, **self._cache.state())

    def _restore(self) -> None:
        with np.load(self._state_path) as state:
            self._weights = state["shape"], state["motion"]
            self._visited, self._unlabelled = int(state["visited"]), state["unlabelled"]
            self._cache.restore(state)

    def _start_from_discriminants(self) -> None:
        """Roots that tell each pose from the background give the first negatives."""
        layout = self.layout
        by_template = self._cache.rows_by_template()
        poses = [
            np.concatenate(by_template[first : first + layout.motions])
            for first in range(0, len(by_template), layout.motions)
        ]
        means = np.array([rows.sum(axis=0) / max(len(rows), 1) for rows in poses]) / FULL_FEATURE
        windows = np.concatenate(
            [layout.field(means, "root_shape"), layout.field(means, "root_motion")], axis=3
        )
        filters, bias = discriminant_roots(windows, self._background)
        weights: Floats = np.zeros((layout.poses, layout.size), np.float32)
        layout.field(weights, "root_shape")[:] = filters[..., :SHAPE_CHANNELS]
        layout.field(weights, "root_motion")[:] = filters[..., SHAPE_CHANNELS:]
        in_use = layout.scale > 0
        weights = in_use * weights / np.where(in_use, layout.scale * FULL_FEATURE, 1)
        weights[:, -1] = (bias + weights @ layout.centre) / (layout.scale[-1] * FULL_FEATURE)
        shape, motion = np.split(weights, [layout.split], axis=1)
        self._weights = shape, motion.repeat(layout.motions, axis=0)
