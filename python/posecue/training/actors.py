"""Where a clip's actor is in each frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.ndimage import median_filter

from posecue.arrays import Flags, Floats
from posecue.skeleton import Joint

_TORSO_PER_SHOULDER_WIDTH = 1.3
_FLESH = 0.25  # how far a body reaches beyond its joints, in torsos
_SMOOTHED_FRAMES = 7
# In torsos: the side of a square as large as a usual box, and from its top to the neck.
_BOX_SIDE, _HEAD_HEIGHT = 2.1, 0.55


@dataclass(frozen=True, eq=False)
class Actor:
    """Pixels, a row for each frame, and NaN where unknown."""

    neck: Floats
    torso: Floats  # the length that sets the scale
    box: Floats
    joints: Floats
    is_guess: Flags  # the place is only roughly known, and so are the frame's labels
    objects: Mapping[str, Floats] = field(default_factory=dict)  # their centres

    @classmethod
    def unknown(cls, frames: int) -> "Actor":
        return cls.from_joints(np.full((frames, len(Joint), 2), np.nan))

    @classmethod
    def from_joints(cls, joints: Floats) -> "Actor":
        def apart(a: Joint, b: Joint) -> Floats:
            return np.linalg.norm(joints[:, a] - joints[:, b], axis=1)

        # Bending towards the camera shortens the torso and turning narrows the shoulders.
        torso = _steady(
            np.fmax(
                apart(Joint.NECK, Joint.PELVIS),
                _TORSO_PER_SHOULDER_WIDTH * apart(Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER),
            )
        )
        margin = _FLESH * torso[:, None]
        box = np.hstack(
            [np.fmin.reduce(joints, axis=1) - margin, np.fmax.reduce(joints, axis=1) + margin]
        )
        return cls(joints[:, Joint.NECK].copy(), torso, box, joints, np.zeros(len(joints), bool))

    @classmethod
    def from_boxes(cls, boxes: Floats) -> "Actor":
        """Sized by area, which changes least as a person crouches or is cut by the frame."""
        torso = _steady(np.sqrt((boxes[:, 2:] - boxes[:, :2]).prod(axis=1)) / _BOX_SIDE)
        neck = np.column_stack([boxes[:, ::2].mean(axis=1), boxes[:, 1] + _HEAD_HEIGHT * torso])
        return replace(cls.unknown(len(boxes)), neck=neck, torso=torso, box=boxes)

    @property
    def known(self) -> Flags:
        return np.isfinite(self.torso) & np.isfinite(self.neck[:, 0])

    def with_guesses(self, times: Floats, frames: Flags) -> "Actor":
        """Fills in those of `frames` that are unknown, from the known ones around them."""
        known, missing = self.known, frames & ~self.known
        if not known.any():
            return self

        def filled(values: Floats) -> Floats:
            result = values.copy()
            result[missing] = np.apply_along_axis(
                lambda track: np.interp(times, times[known], track), 0, values[known]
            )[missing]
            return result

        neck, torso, box = map(filled, (self.neck, self.torso, self.box))
        return replace(self, neck=neck, torso=torso, box=box, is_guess=self.is_guess | missing)

    def during(self, frames: slice) -> "Actor":
        arrays = (self.neck, self.torso, self.box, self.joints)
        neck, torso, box, joints = (array[frames] for array in arrays)
        objects = {name: centres[frames] for name, centres in self.objects.items()}
        return Actor(neck, torso, box, joints, self.is_guess[frames], objects)

    def seen_from(self, corner: Floats, zoom: float) -> "Actor":
        """In a crop that begins at `corner` and is then enlarged."""
        return Actor(
            (self.neck - corner) * zoom,
            self.torso * zoom,
            (self.box - np.tile(corner, 2)) * zoom,
            (self.joints - corner) * zoom,
            self.is_guess,
            {name: (centres - corner) * zoom for name, centres in self.objects.items()},
        )


def _steady(torso: Floats) -> Floats:
    """Smoothed within each run of known frames."""
    steady = np.full(len(torso), np.nan)
    for run in runs(torso > 0):
        steady[run] = median_filter(torso[run], _SMOOTHED_FRAMES, mode="nearest")
    return steady


def runs(flags: Flags) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2).tolist()]
