"""Cuts one recording into a clip for each repetition."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_closing

from posecue.datasets import LabelledVideo, Performance
from posecue.detection.candidates import person_gate
from posecue.errors import PosecueError
from posecue.model import Model
from posecue.model.likeness import traces_of
from posecue.training.actors import runs
from posecue.training.annotation import clips_of
from posecue.training.clips import Clip, Playback
from posecue.training.locating import people_finder
from posecue.training.options import Progress, no_progress
from posecue.video.writing import write_video

Span = tuple[float, float]

_STAGE = "Finding the repetitions"

_SHORTEST_SECONDS, _LONGEST_SECONDS, _PIECE_SECONDS = 0.4, 5.5, 3.0
_MARGIN_SECONDS = 0.7
# A gesture may stop this long at its furthest point.
_LONGEST_HOLD_FRAMES = 11
# The length of a trace, which is under this for someone who only breathes and sways.
_LEAST_MOVEMENT = 0.8
# Person scores: furniture seldom reaches the first, and someone close to the camera the second.
_PLAINLY_SOMEONE, _PERHAPS_SOMEONE = 0.4, -0.25


def cut_repetitions(
    recording: Path, model: Model, folder: Path, progress: Progress = no_progress
) -> list[Path]:
    """Raises PosecueError, in words for the person who was filmed, unless there are two or more."""
    progress(_STAGE, 0)
    video = LabelledVideo(recording, (Performance("new"),))
    finder = people_finder(model.geometry, model.person)
    clip = clips_of(video, frozenset(["new"]), finder, folder)[0]
    likeliest, movement = _survey(clip, model, progress)
    spans = _spans(clip, movement)
    if likeliest < (_PERHAPS_SOMEONE if spans else _PLAINLY_SOMEONE):
        raise PosecueError("nobody was in view; stand back until your head and chest are seen")
    if not spans:
        raise PosecueError("someone was in view, but there was no movement; make it larger")
    if len(spans) == 1:
        raise PosecueError("only one repetition was seen; do several, with a pause after each")
    pauses = [(before[1] + after[0]) / 2 for before, after in pairwise(spans)]
    paths = [folder / f"{number}.mp4" for number in range(len(spans))]
    for path, (start, end), (earliest, latest) in zip(
        paths, spans, pairwise([0, *pauses, np.inf]), strict=True
    ):
        progress(_STAGE, 1)
        first, last = max(start - _MARGIN_SECONDS, earliest), min(end + _MARGIN_SECONDS, latest)
        frames = LabelledVideo(recording, extent=(first, last)).frames()
        write_video(path, ((frame.time - first, frame.bgr()) for frame in frames))
    return paths


def _survey(clip: Clip, model: Model, progress: Progress) -> tuple[float, np.ndarray]:
    """The best person score, moving or not, and how much the actor has moved at each frame."""
    anyone = person_gate(model.geometry, model.person, _PERHAPS_SOMEONE)
    playback = Playback(clip, model.geometry, keeps_history=True)
    likeliest, movement, actor = -np.inf, np.zeros(len(clip.times)), playback.actor
    for frame in playback:
        if frame % 10 == 2:
            progress(_STAGE, frame / len(movement))
            scores = anyone.read(anyone.cascade.search(playback.snippet, most=4)).score
            likeliest = scores.max(initial=likeliest)
        if clip.usable[frame]:
            anchor = np.array([[*actor.neck[frame], actor.torso[frame]]], np.float32)
            movement[frame] = np.linalg.norm(traces_of(playback.snippet.history(anchor)))
    return likeliest, movement


def _spans(clip: Clip, movement: np.ndarray) -> list[Span]:
    """Movement that goes on without a pause is cut evenly."""
    spans: list[Span] = []
    for run in runs(clip.active | binary_closing(clip.active, np.ones(_LONGEST_HOLD_FRAMES))):
        start, end = clip.times[run][[0, -1]]
        if end - start >= _SHORTEST_SECONDS and movement[run].max() >= _LEAST_MOVEMENT:
            pieces = 1 if end - start < _LONGEST_SECONDS else round((end - start) / _PIECE_SECONDS)
            spans += pairwise(np.linspace(start, end, pieces + 1).tolist())
    # Much briefer ones are steps into place, or repetitions that the recording's ends cut off.
    usual = np.median([end - start for start, end in spans] or [0])
    return [(start, end) for start, end in spans if end - start >= usual / 2]
