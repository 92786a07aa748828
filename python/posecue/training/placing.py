"""Lays templates over an actor whose place is known."""

import numpy as np

from posecue._core import PART_CELLS
from posecue.arrays import Flags
from posecue.detection.matcher import Matcher, Matches
from posecue.training import body
from posecue.training.clips import Playback
from posecue.training.design import Design
from posecue.training.roots import places_near

# A pose may be chosen if its parts lie at most this much further off than the nearest pose's.
_POSE_SLACK_CELLS = 0.75


class Placer:
    """Finds the best template of a clip's action that agrees with its annotation."""

    def __init__(self, matcher: Matcher, design: Design, index: int, playback: Playback) -> None:
        self._matcher, self._playback = matcher, playback
        self._own = matcher.template_actions == index
        self._centres = np.full((len(playback.clip.times), matcher.templates.parts, 2), np.nan)
        self._centres[:, : len(design.part_names)] = body.centres(playback.actor, design.part_names)
        self._corners = matcher.templates.corners()

    def as_designed(self, frame: int, template: int) -> Matches | None:
        """The keyframe's first template, exactly where the annotation puts it."""
        if template < 0:
            return None
        wanted = np.zeros_like(self._own)
        wanted[self._own.argmax() + template] = True
        return self._best(frame, wanted, exact=True)

    def best(self, frame: int) -> Matches | None:
        return self._best(frame, self._own & self._fitting_poses(frame), exact=False)

    def _fitting_poses(self, frame: int) -> Flags:
        geometry, actor = self._matcher.geometry, self._playback.actor
        if not np.isfinite(self._centres[frame]).any():
            return self._own
        cells = (self._centres[frame] - actor.neck[frame]) / actor.torso[frame] * geometry.torso
        offsets = 2 * (cells + geometry.neck) - PART_CELLS / 2 - self._corners
        distance = np.sqrt(np.nanmean((offsets**2).sum(axis=2), axis=1))
        distance = distance.repeat(self._matcher.templates.motions)
        return distance <= distance[self._own].min() + _POSE_SLACK_CELLS

    def _best(self, frame: int, wanted: Flags, *, exact: bool) -> Matches | None:
        places = places_near(self._playback, self._matcher.geometry, frame, exact=exact)
        table = self._matcher.cascade.match(
            self._playback.snippet, places, wanted, self._centres[frame].astype(np.float32), 1
        )
        return self._matcher.read(table[table[:, 4].argmax(), None]) if len(table) else None
