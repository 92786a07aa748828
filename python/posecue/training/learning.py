"""The whole method, from labelled clips to a model."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from posecue.arrays import Floats
from posecue.datasets import ActionTraits
from posecue.detection.candidates import person_gate
from posecue.detection.matcher import Matcher
from posecue.detection.paths import NEUTRAL_SCORE
from posecue.errors import PosecueError
from posecue.execution import one_blas_thread
from posecue.model import Action, Model, Templates
from posecue.model.action import LOWEST_PATH
from posecue.model.storage import MOST_SHAPES
from posecue.training.calibration import calibrate
from posecue.training.clips import Clip, in_pieces
from posecue.training.counting import count_linking, seems_to_repeat
from posecue.training.design import Design, design_action
from posecue.training.fingerprint import fingerprint
from posecue.training.fitting import LEAST_MOVING, Fit
from posecue.training.handedness import mirrored_actions
from posecue.training.judge_learning import JudgeCourse, has_enough_for_judge, waiting_for_history
from posecue.training.likeness_learning import LikenessCourse, suits_likeness
from posecue.training.link_learning import learn_links
from posecue.training.options import Options, Progress
from posecue.training.prior import Prior
from posecue.training.recording import record
from posecue.training.scene_maps import learn_scene_map
from posecue.training.survey import least_person_score, survey_action

# A small data set is mined more often, each time through another crop and zoom.
_VISITS_PER_ACTION, _MOST_PASSES = 80, 12
_MOST_LINK_CLIPS = 400
# Of the matches that score this, each of the cascade's floors prunes this share.
_KEPT_SCORE, _CASCADE_LOSS = 0.0, 0.02
# A judge can use weaker matches, and needs no person to be found in every snippet.
_JUDGED_SLACK = 0.3
# With a likeness, templates that have seen one person must keep hold of anyone.
_LIKENED_SLACK, _ANY_PERSON = 1.0, -0.3
_GATE_LOSS, _JUDGED_GATE_LOSS = 0.02, 0.08


@dataclass(frozen=True)
class Lesson:
    """What is to be learned. Every action has a keyframe in `clips`."""

    actions: Mapping[str, ActionTraits]
    clips: Sequence[Clip]
    held_out: Sequence[Clip]  # for thresholds and scores; they join the fit afterwards
    weak_objects: frozenset[str] = field(default_factory=frozenset)
    one_camera: bool = False
    is_bare: bool = False  # nothing says where the actors are, or that place matters

    @property
    def settings(self) -> tuple[object, ...]:
        return dict(self.actions), sorted(self.weak_objects), self.one_camera


def learn(lesson: Lesson, options: Options, prior: Prior, cache: Path, progress: Progress) -> Model:
    settings = options, prior.person.root_shape.tobytes(), *lesson.settings
    folder = cache / f"fit-{fingerprint(lesson.clips, *settings)}"
    with one_blas_thread():
        course = _Course(lesson, options, prior, folder, progress)
        model = course.learn()
        judging = None
        likening = LikenessCourse(course.mirrors, options) if course.is_likened else None
        if likening:
            progress("Choosing examples", 0)
            model = likening.learn(replace(model, rivals=prior.rivals), lesson.clips)
        elif course.is_judged:
            judging = JudgeCourse(model, course.mirrors, options, progress)
            model = waiting_for_history(model.with_judge(judging.learn(lesson.clips)), lesson.clips)

        progress("Calibrating", 0)
        # Actions with too few clips to spare one are judged on their own.
        spared = {clip.action for clip in lesson.held_out if clip.usable.any()}
        stand_ins = [clip for clip in lesson.clips if clip.action and clip.action not in spared]
        model = calibrate(model, record(model, list(dict.fromkeys([*lesson.held_out, *stand_ins]))))

        progress("Finishing", 0)
        final = zip(model.actions, course.extend(), strict=True)
        model = replace(model, actions=tuple(replace(a, templates=own) for a, own in final))
        if likening and lesson.held_out:
            model = likening.learn(model, [*lesson.clips, *lesson.held_out])
        elif judging:
            model = model.with_judge(judging.extend(lesson.held_out))
    shutil.rmtree(folder)
    return model


class _Course:
    """One fit, with what is needed to make a model of it."""

    def __init__(
        self, lesson: Lesson, options: Options, prior: Prior, folder: Path, progress: Progress
    ) -> None:
        self._lesson, self._options, self._prior = lesson, options, prior
        self._progress = progress
        self.is_judged = options.judge and has_enough_for_judge(lesson.clips, lesson.actions)
        self.is_likened = lesson.is_bare and not self.is_judged and suits_likeness(lesson.clips)
        self._slack = _LIKENED_SLACK if self.is_likened else _JUDGED_SLACK * self.is_judged
        gate_loss = _JUDGED_GATE_LOSS if self.is_judged else _GATE_LOSS
        self._clips, self._held_out = in_pieces(lesson.clips), in_pieces(lesson.held_out)
        self._passes = np.clip(
            _VISITS_PER_ACTION * len(lesson.actions) / len(self._clips),
            options.passes,
            max(options.passes, _MOST_PASSES),
        )
        clips, (person, background, _) = self._clips, prior
        own = {
            name: list(dict.fromkeys(c for c in clips if c.action == name and c.keyframes.any()))
            for name in lesson.actions
        }
        mirrored = mirrored_actions(lesson.actions, own, options.geometry)
        self.mirrors = np.array([name in mirrored for name in lesson.actions])
        self._designs = designs = list[Design]()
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
        self._least_person = min(
            least_person_score(people, clips, gate_loss) for clips in own.values()
        )
        gate = person_gate(options.geometry, person, self._least_person)
        if self.is_likened:
            self._least_person = min(self._least_person, _ANY_PERSON)
        self._fit = Fit(
            designs, background, options, folder, gate=gate, scene_maps=self._scene_maps
        )

    def learn(self) -> Model:
        """With thresholds that are yet to be calibrated."""
        clips, visits = self._clips, round(self._passes * len(self._clips))
        self._fit.run(clips, visits, lambda done: self._progress("Learning actions", done))
        self._progress("Linking", 0)
        model = self._counted_model()
        if not self._options.learn_links:
            return model
        return learn_links(model, record(model, clips[:: -(-len(clips) // _MOST_LINK_CLIPS)]))

    def extend(self) -> list[Templates]:
        """Takes in the held-out clips. Old ones go along, so that mistakes on them still count."""
        clips, held_out = self._clips, self._held_out
        self._fit.extend(
            [*held_out, *clips[:: max(1, 2 * len(clips) // max(len(held_out), 1))]],
            round(self._passes * len(held_out)),
        )
        return self._templates()

    def _templates(self) -> list[Templates]:
        return self._fit.templates(
            NEUTRAL_SCORE - self._slack, _KEPT_SCORE - self._slack, _CASCADE_LOSS
        )

    def _counted_model(self) -> Model:
        templates, actions, geometry = self._templates(), [], self._options.geometry
        matcher = Matcher(geometry, templates)
        for index, design in enumerate(self._designs):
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
                    threshold=LOWEST_PATH,
                    slope=1.0,
                    intercept=0.0,
                    repeats=repeats,
                    scene_map=self._scene_maps[index],
                )
            )
        return Model(geometry, tuple(actions), self._prior.person, self._prior.background)
