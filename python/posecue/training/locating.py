"""Finds the actor and the time of the action in a clip that has no annotation."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import binary_closing, gaussian_filter1d, median_filter

from posecue._core import MOTION_CHANNELS
from posecue.arrays import Flags, Floats, Integers
from posecue.detection.candidates import person_gate
from posecue.detection.matcher import Matcher, Matches
from posecue.model import Geometry, Templates
from posecue.training.actors import Actor
from posecue.training.clips import Clip, Playback

_LEAST_PERSON, _SURE_PERSON = -0.6, 0.1
_LEAST_MOVING = 0.01
_MOST_CANDIDATES = 24
# What holding all of a frame's motion adds to a person's score: the actor is the one who moves.
_MOTION_WEIGHT = 1.0
# A still bystander may look more like a person than the actor does. Under this share, one is still.
_STILL_SHARE, _STILL_COST = 0.1, 1.0
# Costs of a squared step, in torsos and in the logarithm of size.
_JUMP_COST, _RESCALING_COST, _LARGEST_COST = 1.5, 8.0, 6.0
_SIZE_FRAMES = 15
# A frame is part of the action from this share of the clip's livelier moments' motion.
_ACTIVE_SHARE = 0.3
_LONGEST_PAUSE_FRAMES = 7
_SPEED = MOTION_CHANNELS - 1


def people_finder(geometry: Geometry, person: Templates) -> Matcher:
    return person_gate(geometry, person, _LEAST_PERSON, least_moving=_LEAST_MOVING)


def locate(clip: Clip, people: Matcher) -> tuple[Actor, Flags]:
    """The person who moves most within the clip's active frames, and when they do."""
    frames, found, speeds, gains = [], [], [], []
    playback = Playback(clip, people.geometry)
    for frame in filter(clip.active.__getitem__, playback):
        matches = people.read(people.cascade.search(playback.snippet, most=_MOST_CANDIDATES))
        if len(matches):
            speed, share = _motion_within(playback, people.geometry, matches)
            frames.append(frame)
            found.append(matches)
            speeds.append(speed)
            stillness = np.maximum(1 - share / _STILL_SHARE, 0)
            gains.append(matches.score + _MOTION_WEIGHT * share - _STILL_COST * stillness)
    actor, active = Actor.unknown(len(clip.times)), np.zeros(len(clip.times), bool)
    if not frames:
        return actor, active

    path = _best_track(found, gains, people.geometry)
    track = [matches.take(np.array([row])) for matches, row in zip(found, path, strict=True)]
    scale = clip.size[0] / playback.size[0]
    neck = np.concatenate([match.points[:, 0] for match in track]) * scale
    # The pyramid's steps are coarse, and a person's true place and size change smoothly.
    sizes = median_filter([match.cell_size[0] for match in track], 5, mode="nearest")
    torso = gaussian_filter1d(sizes, _SIZE_FRAMES / 4, mode="nearest") * people.geometry.torso
    actor.neck[frames] = gaussian_filter1d(median_filter(neck, (3, 1)), 1, axis=0, mode="nearest")
    actor.torso[frames] = torso * scale
    actor.box[frames] = np.concatenate([people.boxes(match) for match in track]) * scale
    scores = np.array([match.score[0] for match in track])
    actor.is_guess[frames] = scores < min(_SURE_PERSON, np.median(scores))

    speed = np.array([own[row] for own, row in zip(speeds, path, strict=True)])
    active[frames] = speed >= _ACTIVE_SHARE * np.quantile(speed, 0.85)
    active |= binary_closing(active, np.ones(_LONGEST_PAUSE_FRAMES))
    return actor.with_guesses(clip.times, active), active


def _motion_within(
    playback: Playback, geometry: Geometry, matches: Matches
) -> tuple[Floats, Floats]:
    """Each match's speed, summed over its window, and the share of all motion that this is."""
    snippet = playback.snippet
    _, motion = snippet.windows(matches.place, geometry.root_width, geometry.root_height)
    speed = motion[..., _SPEED].sum(axis=(1, 2), dtype=float)
    totals = {
        level: snippet.windows(np.array([[level, 0, 0]], np.int32), *snippet.levels[level][1:])[1][
            ..., _SPEED
        ].sum()
        for level in set(matches.place[:, 0].tolist())
    }
    return speed, speed / [max(totals[level], 1) for level in matches.place[:, 0]]


def _best_track(found: list[Matches], gains: Sequence[Floats], geometry: Geometry) -> list[int]:
    """One match from each frame, by Viterbi over the whole clip."""
    totals, choices = gains[0], list[Integers]()
    for before, after, gain in zip(found, found[1:], gains[1:], strict=False):
        step = after.points[:, None, 0] - before.points[:, 0]
        cost = _JUMP_COST * (step**2).sum(axis=2) / (before.cell_size * geometry.torso) ** 2
        cost += _RESCALING_COST * np.log(after.cell_size[:, None] / before.cell_size) ** 2
        reached = totals - np.minimum(cost, _LARGEST_COST)
        choices.append(reached.argmax(axis=1))
        totals = reached.max(axis=1) + gain
    path = [int(totals.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return path[::-1]
