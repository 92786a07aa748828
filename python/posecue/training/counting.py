"""An action's hidden Markov model, from counts of what its templates did in its own clips."""

import numpy as np

from posecue.arrays import Floats
from posecue.detection.links import SNIPPET_SECONDS
from posecue.model import Linking
from posecue.training.design import Design
from posecue.training.survey import Survey

FORBIDDEN = -100.0

# Neighbouring snippets share frames, so log-probabilities overstate the evidence.
_TEMPERING = 0.08
_PRIOR_COUNT = 0.3
_LEAST_VARIANCE = 0.01  # in squared torsos
# Templates that come this close in an action's course may follow each other either way.
_PHASE_SLACK = 0.15


def seems_to_repeat(survey: Survey, design: Design) -> bool:
    """A one-off action's template tells how far along it is; a repeating one's does not."""
    unexplained = survey.phase - _phases(survey, design)[survey.template]
    return bool(unexplained.var() >= 0.5 * survey.phase.var())


def _phases(survey: Survey, design: Design) -> Floats:
    """How far along the action each template usually comes."""
    own = design.poses * design.motions
    totals = np.bincount(survey.template % own, survey.phase, own) + 0.5
    return np.tile(
        totals / (np.bincount(survey.template % own, minlength=own) + 1), 1 + design.mirror
    )


def count_linking(survey: Survey, design: Design, repeats: bool) -> Linking:
    """Transitions from their counts, and tracking terms from Gaussians on the steps seen."""
    later = np.flatnonzero(np.isfinite(survey.seconds))
    earlier, seconds = later - 1, survey.seconds[later, None]
    source, target = survey.template[earlier], survey.template[later]
    count = design.shapes * design.motions
    steps = (survey.points[later] - survey.points[earlier]) / survey.torso[earlier, None, None]
    counts = np.full((count, count), _PRIOR_COUNT)
    np.add.at(counts, (source, target), 1)
    travel, time = np.zeros((count, 2)), np.full((count, 1), SNIPPET_SECONDS)
    np.add.at(travel, source, steps[:, 0])
    np.add.at(time, source, seconds)
    if design.mirror:
        other = np.roll(np.arange(count), count // 2)
        counts += counts[np.ix_(other, other)]
        travel, time = travel + travel[other] * (-1, 1), time + time[other]
    velocity = travel / time

    def weight(strays: Floats) -> Floats:
        return _TEMPERING / 2 / ((strays**2).sum(axis=0) / max(len(later), 1) + _LEAST_VARIANCE)

    tracking = weight(steps - (velocity[source] * seconds)[:, None])
    # The parts move with the neck, so together they count as one more point.
    tracking[1:] /= max(len(design.part_names), 1)
    rescaling = weight(np.log(survey.torso[later] / survey.torso[earlier]))
    transitions = _TEMPERING * np.log(counts / counts.max(axis=1, keepdims=True))
    if not repeats:
        phase = _phases(survey, design)
        transitions[phase[:, None] - phase > _PHASE_SLACK] = FORBIDDEN
    return Linking(transitions, velocity, tracking, float(rescaling))
