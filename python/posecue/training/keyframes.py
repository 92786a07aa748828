"""Describes an action's keyframes for clustering: by their joints, or else by their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter
from sklearn.decomposition import PCA

from posecue._core import MOTION_CHANNELS, SHAPE_CHANNELS
from posecue.arrays import Bytes, Flags, Floats
from posecue.execution import each
from posecue.model import Geometry
from posecue.model.symmetry import mirror
from posecue.model.templates import FULL_FEATURE
from posecue.skeleton import Joint
from posecue.training import body
from posecue.training.clips import Clip, Playback
from posecue.training.roots import places_near

# How much travel of a torso a second counts, beside a joint that is a torso away.
_TRAVEL_WEIGHT = 0.4
_LEAST_JOINT_WEIGHT = 0.25
_MOST_WINDOWS = 900
_COMPONENTS = 24
_SHAPE_WEIGHT = 0.35
_UNSIGNED, _HOF, _RECENT, _SPEED = slice(18, 27), slice(0, 8), slice(8, 12), 15


@dataclass(frozen=True)
class Keyframes:
    """Arrays run [as filmed or mirrored, keyframe, ...]."""

    chosen: dict[Clip, Flags]  # the frames that are described, in order
    posture: Floats  # what poses are clustered by
    movement: Floats  # what a pose's motions are clustered by
    liveliness: Floats  # how much each joint moves; or each keyframe's speed in each root cell

    def gather(self, values: Sequence[Floats]) -> Floats:
        """Picks the described frames from one array for each clip."""
        pairs = zip(values, self.chosen.values(), strict=True)
        return np.concatenate([rows[frames] for rows, frames in pairs])


def jointed(clip: Clip) -> Flags:
    return clip.keyframes & np.isfinite(clip.actor.joints[:, Joint.NECK, 0])


def by_joints(clips: Sequence[Clip]) -> Keyframes:
    chosen = {clip: jointed(clip) for clip in clips}
    postures = [np.stack(body.posture(c.actor, c.times))[:, rows] for c, rows in chosen.items()]
    joints, velocity = np.concatenate(postures, axis=1)
    joints = np.where(np.isnan(joints), known_mean(joints), joints)
    joints, velocity = (
        np.stack([v, body.mirrored_joints(v)]) for v in (joints, np.nan_to_num(velocity))
    )
    travel = velocity[:, :, Joint.NECK]
    liveliness = np.linalg.norm(velocity - travel[:, :, None], axis=3).mean(axis=(0, 1))
    weights = np.maximum(liveliness / max(liveliness.max(), 1e-6), _LEAST_JOINT_WEIGHT)[:, None]
    # The direction of a movement sets its HOF far more than its speed does.
    headings = velocity / (1 + np.linalg.norm(velocity, axis=3, keepdims=True))
    posture = np.dstack([_flat(joints * weights), np.tanh(travel * _TRAVEL_WEIGHT)])
    return Keyframes(chosen, posture, _flat(headings * weights), liveliness)


def by_features(clips: Sequence[Clip], geometry: Geometry, seed: int) -> Keyframes:
    chosen, cells = root_windows(clips, geometry)
    shape, motion = (
        np.stack([half, mirror(half)]).astype(np.float32) / FULL_FEATURE
        for half in np.split(cells, [SHAPE_CHANNELS], axis=3)
    )
    # Where things move tells the pose, and which way they go is left to the motion templates.
    outline = [
        shape[..., _UNSIGNED] * _SHAPE_WEIGHT,
        motion[..., _RECENT],
        motion[..., _SPEED:] * 3,
    ]
    posture, movement = (
        _reduced(gaussian_filter(values, 0.7, axes=(2, 3)), seed)
        for values in (np.concatenate(outline, axis=4), motion[..., _HOF])
    )
    return Keyframes(chosen, posture, movement, motion[..., _SPEED])


def root_windows(clips: Sequence[Clip], geometry: Geometry) -> tuple[dict[Clip, Flags], Bytes]:
    """An even sample of the keyframes, and the cells of each one's root."""
    stride = -(-sum(int(clip.keyframes.sum()) for clip in clips) // _MOST_WINDOWS)

    def one(clip: Clip) -> tuple[Flags, Bytes]:
        frames = clip.keyframes & ((clip.keyframes.cumsum() - 1) % stride == 0)
        axes = (geometry.root_height, geometry.root_width, SHAPE_CHANNELS + MOTION_CHANNELS)
        cells = np.zeros((len(frames), *axes), np.uint8)
        playback = Playback(clip, geometry)
        for frame in playback:
            if frames[frame] and len(place := places_near(playback, geometry, frame, exact=True)):
                cells[frame] = np.concatenate(playback.snippet.windows(place, *axes[1::-1]), axis=3)
        return frames, cells[frames]

    frames, cells = zip(*each(one, clips), strict=True)
    return dict(zip(clips, frames, strict=True)), np.concatenate(cells)


def known_mean(values: Floats) -> Floats:
    """The mean over the first axis of what is not NaN, or else 0."""
    return np.nansum(values, axis=0) / np.maximum(np.isfinite(values).sum(axis=0), 1)


def _flat(values: Floats) -> Floats:
    return values.reshape(*values.shape[:2], -1)


def _reduced(values: Floats, seed: int) -> Floats:
    rows = np.concatenate(_flat(values))
    with np.errstate(invalid="ignore"):  # the variance ratios of rows that are all alike
        reduced = PCA(min(_COMPONENTS, len(rows)), random_state=seed).fit_transform(rows)
    return reduced.reshape(2, len(rows) // 2, -1).astype(float)
