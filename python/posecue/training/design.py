"""An action's structure, fixed before any weight is learned: its poses, motions and parts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from posecue._core import PART_CELLS
from posecue.arrays import Flags, Floats, Integers
from posecue.training import body
from posecue.training.clips import Clip
from posecue.training.clustering import cluster, face_one_way
from posecue.training.keyframes import Keyframes, by_features, by_joints, jointed, known_mean
from posecue.training.options import Options

_LATENT_PARTS = 4
_MOST_OBJECTS = 4
_KEYFRAMES_PER_TEMPLATE = 2


@dataclass(frozen=True, eq=False)
class Design:
    """With `mirror`, shape `poses + k` is the mirror image of shape k and shares its weights.

    The parts are the body's, then strong objects, then weak ones.
    """

    name: str
    part_names: tuple[str, ...]
    body_parts: int
    seen_parts: int
    motions: int
    mirror: bool
    parents: Floats  # [pose, part]
    anchors: Floats
    boxes: Floats
    templates: Mapping[Clip, Integers]  # each frame's first template, or -1

    @property
    def poses(self) -> int:
        return len(self.anchors)

    @property
    def shapes(self) -> int:
        return self.poses * (1 + self.mirror)

    @property
    def mirrored_parts(self) -> Integers:
        return _mirrored_order(self.part_names)

    def without_clips(self) -> "Design":
        """Small enough to go to every worker."""
        return replace(self, templates={})


def design_action(
    name: str,
    clips: Sequence[Clip],
    options: Options,
    *,
    mirror: bool = True,
    weak_objects: frozenset[str] = frozenset(),
) -> Design:
    """`clips` are the action's own, and have at least one keyframe among them."""
    clips = list(dict.fromkeys(clips))
    annotated = sum(jointed(clip).sum() for clip in clips)
    has_joints = options.parts != "latent" and 2 * annotated >= sum(
        c.keyframes.sum() for c in clips
    )
    keyframes = (
        by_joints(clips) if has_joints else by_features(clips, options.geometry, options.seed)
    )
    flipped, pose, motion = _cluster(
        keyframes, options.poses_by_action.get(name, options.poses), mirror, options
    )
    members = [pose == k for k in range(pose.max() + 1)]
    geometry = options.geometry

    def cells(points: Sequence[Floats], order: Integers) -> Floats:
        """Points of each clip, [frame, point, x and y], in each keyframe's unmirrored root."""
        around_neck = keyframes.gather(
            [
                (own - clip.actor.neck[:, None]) / clip.actor.torso[:, None, None]
                for clip, own in zip(clips, points, strict=True)
            ]
        )
        around_neck[flipped] = around_neck[flipped][:, order] * (-1, 1)
        return around_neck * geometry.torso + geometry.neck

    def corners(names: tuple[str, ...]) -> Floats:
        centres = cells([body.centres(clip.actor, names) for clip in clips], _mirrored_order(names))
        return _pose_means(2 * centres - PART_CELLS / 2, members)

    if options.parts == "none":
        parts: tuple[str, ...] = ()
        anchors: Floats = np.zeros((len(members), 0, 2))
    elif has_joints:
        parts = body.telling_parts(keyframes.liveliness)
        anchors = corners(parts)
    else:
        parts = tuple(f"part_{number + 1}" for number in range(_LATENT_PARTS))
        speeds = np.where(flipped[:, None, None], *keyframes.liveliness[::-1])
        anchors = np.array([_liveliest(speeds[rows].mean(axis=0)) for rows in members])

    objects = _objects(clips, weak_objects) if options.objects and parts else ()
    parents = np.full((len(members), len(parts) + len(objects)), -1.0)
    if objects:
        offsets = corners(objects)[:, :, None] - anchors[:, None]
        parents[:, len(parts) :] = nearest = np.linalg.norm(offsets, axis=3).argmin(axis=2)
        anchors = np.hstack(
            [anchors, np.take_along_axis(offsets, nearest[..., None, None], 2)[:, :, 0]]
        )

    box = cells([clip.actor.box.reshape(-1, 2, 2) for clip in clips], np.arange(2))
    return Design(
        name,
        parts + objects,
        len(parts),
        len(parts) + len(set(objects) - weak_objects),
        options.motions,
        mirror,
        parents,
        np.rint(anchors),
        _pose_means(np.sort(box, axis=1), members).reshape(-1, 4),
        _by_clip(keyframes, (pose + flipped * len(members)) * options.motions + motion),
    )


def _cluster(
    keyframes: Keyframes, poses: int, mirror: bool, options: Options
) -> tuple[Flags, Integers, Integers]:
    """Whether each keyframe is mirrored, its pose, and its motion within that pose."""
    count = keyframes.posture.shape[1]
    poses = max(1, min(poses, count // (_KEYFRAMES_PER_TEMPLATE * options.motions)))
    flipped = np.zeros(count, bool)
    if mirror:
        flipped = face_one_way(keyframes.posture[0], keyframes.posture[1], poses, options.seed)
    side = flipped.astype(int), np.arange(count)
    pose = cluster(keyframes.posture[side], poses, options.seed)
    motion = np.zeros_like(pose)
    for k in range(pose.max() + 1):
        motion[pose == k] = cluster(
            keyframes.movement[side][pose == k], options.motions, options.seed
        )
    return flipped, pose, motion


def _pose_means(values: Floats, members: list[Flags]) -> Floats:
    """Where a pose never shows a point, the mean over all poses stands in."""
    return np.array(
        [
            np.where(
                np.isfinite(values[rows]).any(axis=0), known_mean(values[rows]), known_mean(values)
            )
            for rows in members
        ]
    )


def _liveliest(speed: Floats) -> Floats:
    """Corners for latent parts, each on what moves most and is not yet covered."""
    remaining = speed.repeat(2, axis=0).repeat(2, axis=1)
    corners = []
    for _ in range(_LATENT_PARTS):
        sums = sliding_window_view(remaining, (PART_CELLS, PART_CELLS)).sum(axis=(2, 3))
        y, x = np.unravel_index(sums.argmax(), sums.shape)
        remaining[y : y + PART_CELLS, x : x + PART_CELLS] *= 0.1
        corners.append((x, y))
    return np.array(corners, float)


def _objects(clips: Sequence[Clip], weak: frozenset[str]) -> tuple[str, ...]:
    counts: Counter[str] = Counter()
    for clip in clips:
        for name, centres in clip.actor.objects.items():
            counts[name] += int(np.isfinite(centres[clip.keyframes, 0]).sum())
    names = [name for name, count in counts.most_common(_MOST_OBJECTS) if count]
    return tuple(sorted(names, key=lambda name: (name in weak, name)))


def _mirrored_order(names: tuple[str, ...]) -> Integers:
    return np.array([names.index(body.mirrored_name(name)) for name in names], int)


def _by_clip(keyframes: Keyframes, values: Integers) -> dict[Clip, Integers]:
    spread = {}
    for clip, frames in keyframes.chosen.items():
        spread[clip] = np.full(len(frames), -1)
        spread[clip][frames], values = np.split(values, [frames.sum()])
    return spread
