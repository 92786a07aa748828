"""A clip's candidates, found once so that linking can be tried on them again and again."""

from collections.abc import Sequence
from dataclasses import dataclass

from posecue.detection.candidates import Candidates, find_candidates
from posecue.detection.pursuit import Episode, Pursuit
from posecue.model import Model
from posecue.training.clips import Clip, Playback
from posecue.training.parallel import each


@dataclass(frozen=True)
class Recording:
    clip: Clip
    steps: list[Candidates]

    def episodes(self, model: Model) -> list[Episode]:
        """The model must have the templates with which the recording was made."""
        pursuit, ended = Pursuit(model), []
        for candidates in self.steps:
            ended += pursuit.expire(candidates.time)
            pursuit.advance(candidates)
        return ended + pursuit.episodes


def record(model: Model, clips: Sequence[Clip]) -> list[Recording]:
    def one(clip: Clip) -> Recording:
        playback = Playback(clip, model.geometry)
        steps = (
            find_candidates(
                model, playback.snippet, playback.size, float(clip.times[frame]), playback.seconds
            )
            for frame in playback
        )
        return Recording(clip, [candidates for candidates in steps if candidates])

    return list(each(one, clips))
