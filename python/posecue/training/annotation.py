"""Turns a data set's videos into clips, finding whatever the labels leave open."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from posecue.arrays import Flags, Floats
from posecue.datasets import Keyframe, LabelledVideo, Performance
from posecue.detection.matcher import Matcher
from posecue.skeleton import Joint
from posecue.training.actors import Actor
from posecue.training.clips import Clip
from posecue.training.frames import cached_frames
from posecue.training.locating import locate

# The features remember motion, and spans are marked loosely.
_SPAN_SLACK_SECONDS = 1.0
# Keyframes this close label the frames between them too.
_DENSE_SECONDS = 0.21


def clips_of(
    video: LabelledVideo, actions: frozenset[str], people: Matcher, cache: Path
) -> list[Clip]:
    """One clip for each performance, or a single one for a video that has none."""
    frames, times = cached_frames(video, cache, people.geometry)
    performances, nobody = video.performances, Actor.unknown(len(times))
    absent = actions - {performance.action for performance in performances}
    whole = Clip(
        str(video.path), frames, times, nobody, None, np.zeros(len(times), bool), absent,
        performer=video.person or str(video.path),
    )  # fmt: skip
    clips = []
    for performance in performances:
        clip = _performed(whole, performance, people)
        near = [(other, _during(other, times, _SPAN_SLACK_SECONDS)) for other in performances]
        busy = np.any([span for other, span in near if other.action == performance.action], axis=0)
        clip = replace(clip, idle=~busy, alone=len(performances) == 1)
        # Many performances in one long video must not each make a copy of all of it.
        own = np.flatnonzero(_during(performance, times, 3 * _SPAN_SLACK_SECONDS))
        clips.append(clip if len(performances) == 1 else clip.during(slice(own[0], own[-1] + 1)))
    quiet = ~np.any([_during(p, times, 2 * _SPAN_SLACK_SECONDS) for p in performances], axis=0)
    if len(performances) > 1:
        edges = np.flatnonzero(np.diff(quiet, prepend=False, append=False)).reshape(-1, 2)
        clips += [replace(whole, absent=actions).during(slice(*run)) for run in edges]
    return clips or [whole]


def _during(performance: Performance, times: Floats, slack: float = 0) -> Flags:
    start, end = performance.span or (-np.inf, np.inf)
    return (start - slack <= times) & (times <= end + slack)


def _performed(whole: Clip, performance: Performance, people: Matcher) -> Clip:
    clip = replace(whole, action=performance.action, active=_during(performance, whole.times))
    keyframes = performance.keyframes
    actor = _annotated(clip, keyframes)
    if actor.known.any():
        first, last = keyframes[0].time, keyframes[-1].time
        active = clip.active
        if not performance.span and first < last:
            active = _during(replace(performance, span=(first, last)), clip.times, _DENSE_SECONDS)
        return replace(clip, actor=actor.with_guesses(clip.times, active), active=active)
    found, moving = locate(clip, people)
    active = clip.active & found.known if performance.span else moving
    return replace(clip, actor=replace(found, objects=actor.objects), active=active)


def _annotated(clip: Clip, keyframes: tuple[Keyframe, ...]) -> Actor:
    def track(values: list[tuple[float, object]], *axes: int) -> Floats:
        """Points [frame, *axes, x and y] in pixels, from (time, fractions or None) pairs."""
        given = [
            (time, np.reshape(np.asarray(value), (*axes, 2)))
            for time, value in values
            if value is not None
        ]
        result = np.full((len(clip.times), *axes, 2), np.nan)
        if given:
            times, points = map(np.array, zip(*given, strict=True))
            result = _at_frames(clip.times, times, points) * clip.size
        return result

    by_joints = Actor.from_joints(track([(k.time, k.joints) for k in keyframes], len(Joint)))
    boxes = track([(k.time, k.box) for k in keyframes], 2).reshape(-1, 4)
    by_boxes, use = Actor.from_boxes(boxes), by_joints.known
    names = sorted({name for keyframe in keyframes for name in keyframe.objects})
    return replace(
        by_joints,
        neck=np.where(use[:, None], by_joints.neck, by_boxes.neck),
        torso=np.where(use, by_joints.torso, by_boxes.torso),
        box=np.where(np.isnan(boxes), by_joints.box, boxes),
        objects={
            name: track([(k.time, k.objects.get(name)) for k in keyframes], 2).mean(axis=1)
            for name in names
        },
    )


def _at_frames(frames: Floats, times: Floats, values: Floats) -> Floats:
    """Each keyframe goes to the nearest frame that ends a snippet. Others are NaN, unless they
    lie between keyframes that are close together."""
    result = np.full((len(frames), *values.shape[1:]), np.nan)
    first = min(2, len(frames) - 1)
    nearest = np.rint(np.interp(times, frames, np.arange(len(frames)))).astype(int)
    result[np.maximum(nearest, first)] = values
    after = np.searchsorted(times, frames)
    between = np.flatnonzero((after > 0) & (after < len(times)))
    between = between[np.diff(times)[after[between] - 1] <= _DENSE_SECONDS]
    late = after[between]
    share = (frames[between] - times[late - 1]) / (times[late] - times[late - 1])
    steps = values[late] - values[late - 1]
    result[between] = values[late - 1] + (steps.T * share).T
    return result
