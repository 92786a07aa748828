"""Picks the pursuit that suits a model."""

from posecue.detection.judged_pursuit import JudgedPursuit
from posecue.detection.path_pursuit import PathPursuit
from posecue.detection.pursuit import Pursuit
from posecue.model import Model


def pursuit_of(model: Model) -> Pursuit:
    return JudgedPursuit(model) if model.judge else PathPursuit(model)
