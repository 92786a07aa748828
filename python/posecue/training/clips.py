"""Training video, and what is known about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from posecue import _core
from posecue.arrays import Bytes, Flags, Floats
from posecue.detection.clock import LONGEST_STEP_SECONDS, follows
from posecue.detection.links import SNIPPET_SECONDS
from posecue.model import Geometry
from posecue.training.actors import Actor
from posecue.training.frames import StoredFrames

USUAL_TRIM = 0.05
_PIECE_FRAMES = 48
_LEAD_FRAMES = 2  # of a snippet, before its last


@dataclass(frozen=True, eq=False)
class Clip:
    """The frames that a detector would pick from a video, with at most one labelled actor."""

    name: str
    frames: Bytes | StoredFrames
    times: Floats
    actor: Actor
    action: str | None
    active: Flags  # the frames in which the actor does the action
    absent: frozenset[str]  # actions that nobody does, anywhere in the clip
    alone: bool = False  # whatever is found away from the actor is wrong
    # For actions that do occur: the frames in which nobody does them.
    idle: Mapping[str, Flags] = field(default_factory=dict)
    performer: str = ""  # clips of one performer are held out together

    @property
    def size(self) -> tuple[int, int]:
        return self.frames.shape[2], self.frames.shape[1]

    @property
    def usable(self) -> Flags:
        """The snippets that show the action at a known or guessed place within the picture."""
        inside = ((self.actor.neck >= 0) & (self.actor.neck < self.size)).all(axis=1)
        return self.active & self.actor.known & inside & self.ends_snippet

    @property
    def ends_snippet(self) -> Flags:
        is_prompt = np.diff(self.times, prepend=-np.inf) <= LONGEST_STEP_SECONDS
        return is_prompt & np.roll(is_prompt, 1) & (np.arange(len(self.times)) >= _LEAD_FRAMES)

    @property
    def keyframes(self) -> Flags:
        return self.usable & ~self.actor.is_guess

    def pieces(self) -> list["Clip"]:
        """Stretches of a few seconds, so that work falls evenly on long and short clips."""
        return list(map(self.during, self.cuts(_PIECE_FRAMES, _LEAD_FRAMES)))

    def cuts(self, length: int, lead: int) -> list[slice]:
        """Runs of about `length` frames, each with `lead` more from the run before."""
        count = max(1, round(len(self.times) / length))
        ends = np.linspace(0, len(self.times), count + 1).astype(int)
        return list(map(slice, np.maximum(ends[:-1] - lead, 0), ends[1:]))

    def during(self, frames: slice) -> "Clip":
        return replace(
            self,
            frames=self.frames[frames],
            times=self.times[frames],
            actor=self.actor.during(frames),
            active=self.active[frames],
            idle={action: flags[frames] for action, flags in self.idle.items()},
        )


def in_pieces(clips: Sequence[Clip]) -> list[Clip]:
    """A clip that is listed twice gives the same pieces twice."""
    pieces = {clip: clip.pieces() for clip in clips}
    return [piece for clip in clips for piece in pieces[clip]]


class Playback:
    """A clip run through the detector's own features. With `rng`, zoomed at random, and
    cropped by up to the share `trim` on each side."""

    def __init__(
        self,
        clip: Clip,
        geometry: Geometry,
        rng: np.random.Generator | None = None,
        *,
        trim: float = USUAL_TRIM,
        keeps_history: bool = False,
    ):
        corner, extent = np.zeros(2, int), np.array(clip.size)
        size = np.array(geometry.working_size(*clip.size))
        if rng is not None:
            corner, extent = _random_crop(clip, rng, trim)
            zoom = size[0] / clip.size[0] * np.exp2(rng.uniform(-0.35, 0.25))
            size = np.maximum(4 * np.rint(extent * zoom / 4).astype(int), 32)
        (left, top), (right, bottom) = corner, corner + extent
        self.size = (int(size[0]), int(size[1]))
        self.clip = clip
        self.actor = clip.actor.seen_from(corner, float((size / extent).mean()))
        self.snippet: _core.Snippet = geometry.snippet(self.size, keeps_history=keeps_history)
        self.seconds = SNIPPET_SECONDS
        self._crop = np.s_[top:bottom, left:right]
        self._corner, self._extent = corner, extent

    def fractions(self, points: Floats) -> Floats:
        """Working pixels as fractions of the uncropped picture."""
        return (points / self.size * self._extent + self._corner) / self.clip.size

    def __iter__(self) -> Iterator[int]:
        """Yields the index of each frame that completes a snippet, while it is the newest."""
        times = self.clip.times
        for index, frame in enumerate(self.clip.frames):
            if index and follows(times[index], times[index - 1]):
                self.seconds = float(times[index] - times[index - 1])
            else:
                self.snippet.reset()
            self.snippet.push(frame[self._crop], self.seconds)
            if self.snippet.is_complete:
                yield index


def _random_crop(
    clip: Clip, rng: np.random.Generator, trim: float
) -> tuple[np.ndarray, np.ndarray]:
    size = np.array(clip.size)
    corner = (rng.uniform(0, trim, 2) * size).astype(int)
    return corner, size - corner - (rng.uniform(0, trim, 2) * size).astype(int)
