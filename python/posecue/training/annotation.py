"""Turns a data set's videos into clips, finding whatever the labels leave open."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from posecue.arrays import Floats
from posecue.datasets import Keyframe, LabelledVideo, Performance
from posecue.detection.links import SNIPPET_SECONDS
from posecue.detection.matcher import Matcher
from posecue.skeleton import Joint
from posecue.training.actors import Actor, runs
from posecue.training.clips import Clip
from posecue.training.frames import cached_frames
from posecue.training.locating import locate

# The features remember motion, and spans are marked loosely.
_SPAN_SLACK_SECONDS = 1.0
# Keyframes this close label the frames between them too.
_DENSE_SECONDS = 0.21

Span = tuple[float, float]

_log = logging.getLogger(__name__)


def clips_of(
    video: LabelledVideo, actions: frozenset[str], people: Matcher, cache: Path
) -> list[Clip]:
    """One clip for each performance, and one for each stretch between them."""
    frames, times = cached_frames(video, cache, people.geometry)
    spans = {performance: _span(performance) for performance in video.performances}
    # How many performances of each action are under way at each frame.
    busy = {performance.action: np.zeros(len(times), int) for performance in spans}
    for performance, span in spans.items():
        busy[performance.action][_frames_in(span, times, _SPAN_SLACK_SECONDS)] += 1

    def cut(stretch: slice) -> Clip:
        count = len(times[stretch])
        idle = {action: own[stretch] == 0 for action, own in busy.items() if own[stretch].any()}
        return Clip(
            str(video.path),
            frames[stretch],
            times[stretch],
            Actor.unknown(count),
            None,
            np.zeros(count, bool),
            absent=actions - set(idle),
            idle=idle,
            performer=video.person or str(video.path),
        )

    clips, crowd = [], sum(busy.values(), np.zeros(len(times), int))
    for performance, span in spans.items():
        stretch = _frames_in(span, times, _SPAN_SLACK_SECONDS)
        clip = replace(
            cut(stretch), action=performance.action, alone=not (crowd[stretch] > 1).any()
        )
        clips.append(_performed(clip, performance, span, people))
    return clips + [cut(quiet) for quiet in runs(crowd == 0)]


def _span(performance: Performance) -> Span:
    """Keyframes bound a performance that has no span. With neither it may be anywhere."""
    if performance.span or not performance.keyframes:
        return performance.span or (-np.inf, np.inf)
    first, last = performance.keyframes[0].time, performance.keyframes[-1].time
    margin = _DENSE_SECONDS if first < last else _SPAN_SLACK_SECONDS
    return first - margin, last + margin


def _frames_in(span: Span, times: Floats, slack: float) -> slice:
    return slice(times.searchsorted(span[0] - slack), times.searchsorted(span[1] + slack, "right"))


def _performed(clip: Clip, performance: Performance, span: Span, people: Matcher) -> Clip:
    if not len(clip.times):
        return clip
    clip.active[_frames_in(span, clip.times, SNIPPET_SECONDS / 2)] = True
    actor = _annotated(clip, performance.keyframes)
    if actor.known.any():
        active = clip.active | actor.known
        return replace(clip, actor=actor.with_guesses(clip.times, active), active=active)
    if any(keyframe.joints is not None for keyframe in performance.keyframes):
        _log.warning(
            "%s: %s has no box and not both shoulders, so its actor is taken to be who moves most",
            clip.name,
            performance.action,
        )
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
