"""Trains one action from clips, and adds it to a model whose other actions stay as they are."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from posecue.datasets import ActionTraits, Dataset, LabelledVideo, Performance
from posecue.defaults import NO_ACTION
from posecue.errors import PosecueError
from posecue.model import Model
from posecue.model.storage import MOST_SHAPES
from posecue.scanning import scan
from posecue.teaching.workbook import Workbook
from posecue.training import Options, train
from posecue.training.options import Progress
from posecue.video import VideoFile

# The share of repetitions that another action may claim, and that the new one must find.
_TOO_ALIKE, _ENOUGH_FOUND = 0.6, 0.5


class Cancelled(PosecueError):
    def __init__(self) -> None:
        super().__init__("cancelled; the model is as it was")


@dataclass(frozen=True)
class Outcome:
    action: str
    clips: int
    left_out_score: float | None  # none if the repetition that was left out was missed
    model: Model

    def __str__(self) -> str:
        if self.left_out_score is None:
            trial = "missed the one left out of a trial, so teach it again to add more"
        else:
            trial = f"found the one left out of a trial, with a score of {self.left_out_score:.2f}"
        return f"learned {self.action} from {self.clips} repetitions, and {trial}"


@dataclass(frozen=True)
class Lesson:
    """Use it while the workbook is opened. `progress` may raise Cancelled."""

    workbook: Workbook
    action: str
    scratch: Path
    progress: Progress

    @cached_property
    def base(self) -> Model:
        """The model before the lesson."""
        return self.workbook.model()

    def check_kept_clips(self) -> None:
        """Before anyone performs, so that a bad file wastes no recording."""
        for name in {NO_ACTION, self.action, *self.base.action_names}:
            for clip in self.workbook.clips(name):
                with VideoFile(clip) as video:
                    next(iter(video))

    def check_is_new(self, repetitions: Sequence[Path]) -> None:
        found = Counter(name for clip in repetitions for name in self._scores(self.base, clip))
        for name, count in found.most_common(1):
            if name != self.action and count >= _TOO_ALIKE * len(repetitions):
                raise PosecueError(
                    f"{self.action} is too like {name}, which was found in {count} of "
                    f"{len(repetitions)} repetitions; choose another movement, or force it"
                )

    def learn(self, repetitions: Sequence[Path] = (), others: Sequence[Path] = ()) -> Outcome:
        """From new clips and the kept ones. Only if all goes well is anything changed."""
        workbook = self.workbook
        clips = [*workbook.clips(self.action), *repetitions]
        if len(clips) < 2:
            raise PosecueError(f"{workbook.clips_folder / self.action} has fewer than two clips")
        unlike = (name for name in (NO_ACTION, *self.base.action_names) if name != self.action)
        negatives = [*others, *(clip for name in unlike for clip in workbook.clips(name))]
        # The first and last are the likeliest to be cut off.
        left_out = (repetitions or clips)[len(repetitions or clips) // 2]
        rest = [clip for clip in clips if clip != left_out]
        trial = self._scores(self._trained(rest, negatives, "Trial"), left_out)
        model = self._trained(clips, negatives, "Training")
        found = sum(self.action in self._scores(model, clip) for clip in clips)
        if found < _ENOUGH_FOUND * len(clips):
            raise PosecueError(
                f"{self.action} could not be told from the other movements; "
                "do it the same way each time, and not while doing other things"
            )
        self.progress("Saving", 1)
        workbook.commit(model, {self.action: repetitions, NO_ACTION: others})
        return Outcome(self.action, len(clips), trial.get(self.action), model)

    def _trained(self, clips: list[Path], negatives: list[Path], title: str) -> Model:
        base = self.base
        videos = (
            *(LabelledVideo(clip, (Performance(self.action),)) for clip in clips),
            *map(LabelledVideo, negatives),
        )
        # Its mirror image may be the next action that is taught.
        dataset = Dataset(videos, {self.action: ActionTraits(mirror=False)})
        new = train(
            dataset,
            Options(geometry=base.geometry, poses=2, judge=False),
            self.scratch,
            lambda stage, share: self.progress(f"{title}: {stage.lower()}", share),
            base,
        )
        actions = (*(a for a in base.actions if a.name != self.action), *new.actions)
        if sum(action.templates.shapes for action in actions) > MOST_SHAPES:
            raise PosecueError("the model is full; remove an action first")
        return replace(base, actions=actions, rivals=new.rivals)

    def _scores(self, model: Model, clip: Path) -> dict[str, float]:
        self.progress("Trying the clips", 0)
        events = sorted(scan(clip, model, workers=1), key=lambda event: event.score)
        return {event.action: event.score for event in events}


def learn_again(workbook: Workbook, action: str, progress: Progress) -> Outcome:
    """From the kept clips alone."""
    with workbook.opened() as scratch:
        return Lesson(workbook, action, scratch, progress).learn()
