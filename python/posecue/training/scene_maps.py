"""Hot zones in one camera's view: where hands and feet were during an action."""

import numpy as np
from scipy.ndimage import gaussian_filter

from posecue._core import PART_CELLS
from posecue.arrays import Floats
from posecue.model import Geometry
from posecue.model.action import SCENE_MAP_SIZE
from posecue.training import body
from posecue.training.clips import Clip
from posecue.training.design import Design

# What a match loses with all its parts outside their zones: enough to part two like actions.
_PENALTY = 2.0
_SPREAD_TORSOS = 0.6
# A zone is fully hot from this share of its peak, so rarely used corners of it still count.
_HOT = 0.08


def learn_scene_map(design: Design, geometry: Geometry) -> Floats | None:
    names = design.part_names[: design.body_parts]
    limbs = [i for i, name in enumerate(names) if name.endswith(("_hand", "_foot"))]
    limbs = limbs or list(range(len(names)))
    if not limbs:
        return None
    points, torsos = zip(
        *(_part_fractions(design, clip, geometry) for clip in design.templates), strict=True
    )
    places = np.clip(np.concatenate(points), 0, 1)
    spread = _SPREAD_TORSOS * np.concatenate(torsos).mean(axis=0)[::-1] * SCENE_MAP_SIZE
    scene_map = np.zeros((len(design.part_names), *SCENE_MAP_SIZE), np.float32)
    for part in limbs:
        x, y = places[:, part].T
        heat = gaussian_filter(np.histogram2d(y, x, SCENE_MAP_SIZE, [(0, 1), (0, 1)])[0], spread)
        scene_map[part] = (np.minimum(heat / (_HOT * heat.max()), 1) - 1) * _PENALTY / len(limbs)
    return scene_map


def _part_fractions(design: Design, clip: Clip, geometry: Geometry) -> tuple[Floats, Floats]:
    """Each keyframe's body parts and torso length, as fractions of the view's width and height."""
    frames = design.templates[clip] >= 0
    side, pose = np.divmod(design.templates[clip][frames] // design.motions, design.poses)
    resting = ((design.anchors[pose] + PART_CELLS / 2) / 2 - geometry.neck) / geometry.torso
    resting[side > 0] = resting[side > 0][:, design.mirrored_parts] * (-1, 1)
    torso = clip.actor.torso[frames, None]
    resting = clip.actor.neck[frames, None] + resting * torso[:, None]
    seen = body.centres(clip.actor, design.part_names)[frames]
    return np.where(np.isnan(seen), resting, seen) / clip.size, torso / clip.size
