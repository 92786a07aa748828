"""The cascade's thresholds: the scores that nearly all detections have reached at each stage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posecue.arrays import Bytes, Floats
from posecue.model import Templates
from posecue.model.templates import FULL_FEATURE
from posecue.training.design import Design
from posecue.training.rows import RowLayout

# With fewer matches than this, the lowest seen says too little, so floors are lowered.
_ENOUGH = 200
_DOUBT = 2.0


def learn_floors(
    templates: Templates,
    design: Design,
    layout: RowLayout,
    rows: Sequence[Bytes],
    *,
    least_score: float,
    kept_score: float,
    loss: float,
) -> Templates:
    """Floors for candidates from `least_score` up. Of the matches that end at `kept_score`, each
    floor prunes the share `loss`, and of better ones fewer.

    `rows` holds straightened matches for each unmirrored template. Only what their parts add is
    used, which unlike their roots' scores does not depend on the floors that found them.
    """
    floors = np.full_like(templates.score_floors, least_score - _DOUBT)
    floors[..., -1] = least_score
    shifted = floors[..., :-1] - _DOUBT
    orders = [np.arange(templates.parts), design.mirrored_parts][: 1 + design.mirror]
    for index, own in enumerate(rows):
        if not len(own):
            continue
        pose, motion = divmod(index, design.motions)
        gains, costs = _contributions(templates, pose, motion, layout, own)
        doubt = _DOUBT * max(0, len(own) ** -0.5 - _ENOUGH**-0.5)
        for side, order in enumerate(orders):
            stages = kept_score - gains[:, order[::-1]].cumsum(axis=1)[:, ::-1]
            at = (pose + side * design.poses, motion)
            floors[at][:-1] = np.quantile(stages, loss, axis=0) - doubt
            shifted[at] = np.quantile(stages - costs[:, order], loss, axis=0) - doubt
    return replace(templates, score_floors=floors, deformation_floors=shifted)


def _contributions(
    t: Templates, pose: int, motion: int, layout: RowLayout, rows: Bytes
) -> tuple[Floats, Floats]:
    """Each part's gain, and the displacement cost within it."""
    shape, moves, shifts = (
        layout.field(rows, name)[:, : t.parts]
        for name in ("part_shape", "part_motion", "deformation")
    )
    responses = np.einsum("npyxc,pyxc->np", shape, t.part_shape[pose])
    responses += np.einsum("npyxc,pyxc->np", moves, t.part_motion[pose, motion])
    costs = ((shifts - np.tile([layout.geometry.reach, 0], 2)) * t.deformation[pose]).sum(axis=2)
    return responses / FULL_FEATURE - costs, costs
