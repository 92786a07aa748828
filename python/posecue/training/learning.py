"""The whole method, from labelled clips to a model."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from posecue import __version__
from posecue.arrays import Floats
from posecue.datasets import ActionTraits
from posecue.detection.candidates import person_gate
from posecue.detection.matcher import Matcher
from posecue.detection.pursuit import NEUTRAL_SCORE
from posecue.errors import PosecueError
from posecue.model import Action, Background, Model, Templates
from posecue.model.storage import MOST_SHAPES
from posecue.training.background import measure_background
from posecue.training.calibration import LOWEST_THRESHOLD, calibrate
from posecue.training.clips import Clip
from posecue.training.counting import count_linking, seems_to_repeat
from posecue.training.design import Design, design_action
from posecue.training.fitting import LEAST_MOVING, Fit
from posecue.training.handedness import mirrored_actions
from posecue.training.link_learning import learn_links
from posecue.training.options import Options, Progress
from posecue.training.person import learn_person
from posecue.training.recording import record
from posecue.training.scene_maps import learn_scene_map
from posecue.training.survey import least_person_score, survey_action

# A small data set is mined more often, each time through another crop and zoom.
_VISITS_PER_ACTION, _MOST_PASSES = 80, 12
_MOST_LINK_CLIPS = 400
# Of the matches that score this, each of the cascade's floors prunes this share.
_KEPT_SCORE, _CASCADE_LOSS = 0.0, 0.02


@dataclass(frozen=True)
class Lesson:
    """What is to be learned. Every action has a keyframe in `clips`."""

    actions: Mapping[str, ActionTraits]
    clips: Sequence[Clip]
    held_out: Sequence[Clip]  # for thresholds and scores; they join the fit afterwards
    weak_objects: frozenset[str] = field(default_factory=frozenset)
    one_camera: bool = False


# Clips already keep every core busy, and BLAS sums differently on more threads.
@threadpool_limits.wrap(1)  # type: ignore[untyped-decorator]
def learn(
    lesson: Lesson, options: Options, base: Model | None, cache: Path, progress: Progress
) -> Model:
    """Takes people and backgrounds from `base`, or with none learns them from the clips' joints."""
    folder = cache / f"fit-{_fingerprint(lesson, options, base)}"
    pieces = {clip: clip.pieces() for clip in (*lesson.clips, *lesson.held_out)}
    clips, held_out = (
        [p for c in own for p in pieces[c]] for own in (lesson.clips, lesson.held_out)
    )
    if base:
        person, background = base.person, base.background
    else:
        background = measure_background(clips, options.geometry, options.seed)
        person = learn_person(clips, background, options, folder / "person", progress)
    course = _Course(lesson, options, person, background, clips, folder, progress)
    passes = np.clip(
        _VISITS_PER_ACTION * len(lesson.actions) / len(clips),
        options.passes,
        max(options.passes, _MOST_PASSES),
    )
    course.fit.run(
        clips, round(passes * len(clips)), lambda done: progress("Learning actions", done)
    )

    progress("Calibrating", 0)
    model = course.model()
    # Actions with too few clips to spare one are judged on their own.
    spared = {clip.action for clip in lesson.held_out if clip.usable.any()}
    stand_ins = [clip for clip in lesson.clips if clip.action and clip.action not in spared]
    if options.learn_links:
        model = learn_links(model, record(model, clips[:: -(-len(clips) // _MOST_LINK_CLIPS)]))
    model = calibrate(model, record(model, [*lesson.held_out, *stand_ins]))

    progress("Finishing", 0)
    # Old clips go along, or mistakes on them would no longer be looked for.
    course.fit.extend(
        [*held_out, *clips[:: max(1, 2 * len(clips) // max(len(held_out), 1))]],
        round(passes * len(held_out)),
    )
    final = zip(model.actions, course.templates(), strict=True)
    shutil.rmtree(folder)
    return replace(model, actions=tuple(replace(a, templates=own) for a, own in final))


class _Course:
    """One fit, with what is needed to make a model of it."""

    def __init__(
        self,
        lesson: Lesson,
        options: Options,
        person: Templates,
        background: Background,
        clips: Sequence[Clip],
        folder: Path,
        progress: Progress,
    ) -> None:
        self._lesson, self._geometry = lesson, options.geometry
        self._person, self._background = person, background
        own = {
            name: list(dict.fromkeys(c for c in clips if c.action == name and c.keyframes.any()))
            for name in lesson.actions
        }
        mirrored = mirrored_actions(lesson.actions, own, options.geometry)
        designs: list[Design] = []
        for name in lesson.actions:
            progress("Finding poses", len(designs) / len(own))
            designs.append(
                design_action(
                    name,
                    own[name],
                    options,
                    mirror=name in mirrored,
                    weak_objects=lesson.weak_objects,
                )
            )
        if sum(design.shapes for design in designs) > MOST_SHAPES:
            raise PosecueError(f"a model holds at most {MOST_SHAPES} poses, mirror images included")
        self._scene_maps: list[Floats | None] = [
            learn_scene_map(design, options.geometry) if lesson.one_camera else None
            for design in designs
        ]
        people = Matcher(options.geometry, [person])
        self._least_person = min(least_person_score(people, clips) for clips in own.values())
        gate = person_gate(options.geometry, person, self._least_person)
        self.fit = Fit(
            designs, background, options, folder / "actions", gate=gate, scene_maps=self._scene_maps
        )

    def templates(self) -> list[Templates]:
        return self.fit.templates(NEUTRAL_SCORE, _KEPT_SCORE, _CASCADE_LOSS)

    def model(self) -> Model:
        """With counted links, and thresholds that are yet to be calibrated."""
        templates, actions = self.templates(), []
        matcher = Matcher(self._geometry, templates)
        for index, design in enumerate(self.fit.layout.designs):
            survey = survey_action(matcher, design, index)
            repeats = self._lesson.actions[design.name].repeats
            repeats = seems_to_repeat(survey, design) if repeats is None else repeats
            actions.append(
                Action(
                    design.name,
                    design.part_names,
                    templates[index],
                    count_linking(survey, design, repeats),
                    least_moving=LEAST_MOVING,
                    least_person=self._least_person,
                    threshold=LOWEST_THRESHOLD,
                    slope=1.0,
                    intercept=0.0,
                    repeats=repeats,
                    scene_map=self._scene_maps[index],
                )
            )
        return Model(self._geometry, tuple(actions), self._person, self._background)


def _fingerprint(lesson: Lesson, options: Options, base: Model | None) -> str:
    """Names a run by all that goes into it, so that only the same run resumes from its state."""
    settings = (
        __version__,
        options,
        dict(lesson.actions),
        sorted(lesson.weak_objects),
        lesson.one_camera,
    )
    digest = hashlib.sha256(ascii(settings).encode())
    digest.update(base.person.root_shape.tobytes() if base else b"")
    for clip in lesson.clips:
        labels = (
            clip.name,
            clip.action,
            sorted(clip.absent),
            clip.alone,
            getattr(clip.frames, "path", ""),
        )
        digest.update(ascii(labels).encode())
        actor = clip.actor
        for array in (
            clip.active,
            *clip.idle.values(),
            actor.box,
            actor.joints,
            *actor.objects.values(),
        ):
            digest.update(array.tobytes())
    return digest.hexdigest()[:32]
