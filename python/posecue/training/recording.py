"""A clip's sights, taken once so that links and thresholds can be tried on them again and again."""

from collections.abc import Sequence
from dataclasses import dataclass

from posecue.detection.episode import Episode
from posecue.detection.pursuits import pursuit_of
from posecue.detection.sight import Observer, Sight
from posecue.execution import each
from posecue.model import Model
from posecue.training.clips import Clip, Playback


@dataclass(frozen=True)
class Recording:
    clip: Clip
    sights: list[Sight]

    def episodes(self, model: Model) -> list[Episode]:
        """The model must have the templates and judge with which the recording was made."""
        pursuit, ended = pursuit_of(model), []
        for sight in self.sights:
            ended += pursuit.expire(sight.time)
            pursuit.advance(sight)
        return ended + pursuit.episodes


def record(model: Model, clips: Sequence[Clip]) -> list[Recording]:
    def sights(clip: Clip) -> list[Sight]:
        playback = Playback(clip, model.geometry, keeps_history=model.is_judged)
        observer = Observer(model, playback.snippet, playback.size)
        return [observer.see(float(clip.times[frame]), playback.seconds) for frame in playback]

    return [Recording(*pair) for pair in zip(clips, each(sights, clips), strict=True)]
