from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from posecue import Model
from posecue.training.actors import Actor
from posecue.training.clips import Clip, Playback
from posecue.training.look_labels import LookLabels, frame_labels

TIMES = np.arange(50) / 10
ACTIVE = (TIMES >= 1) & (TIMES <= 2)
ON, FAR, TINY = (SimpleNamespace(anchor=a) for a in ((100, 80, 40), (250, 80, 40), (100, 80, 12)))


def labels(action, frame, looks, **changes):
    """For the clip's own action, and for `clap`, which it lacks."""
    actor = replace(Actor.unknown(50), neck=np.tile([100.0, 80], (50, 1)), torso=np.full(50, 40.0))
    frames, model = np.zeros((50, 240, 320), np.uint8), Model.bundled()
    clip = Clip(
        "", frames, TIMES, actor, action, ACTIVE, frozenset(["clap"]), idle={action: ~ACTIVE}
    )
    playback = Playback(replace(clip, **changes), model.geometry)
    found = LookLabels(playback, model.actions, frame_labels(clip, model.actions))
    columns = [model.action_names.index(name) for name in (action, "clap")]
    return np.nan_to_num(found.at(frame, looks)[:, columns], nan=-1).tolist()


@pytest.mark.parametrize(
    ("action", "expected"),
    [("wave", [0, -1, 1, 1, -1, 0, 0]), ("fall", [0, 0, 0, 1, 1, -1, 0])],
)
def test_an_action_counts_only_once_it_can_be_told(action, expected):
    found = [labels(action, frame, [ON])[0] for frame in (5, 11, 15, 19, 24, 30, 40)]
    assert found == [[own, 0] for own in expected]


def test_others_are_unknown_unless_the_actor_is_alone():
    assert labels("wave", 18, [ON, FAR]) == [[1, 0], [-1, 0]]
    assert labels("wave", 18, [ON, FAR], alone=True) == [[1, 0], [0, 0]]


def test_a_poor_fit_is_wrong_only_beside_a_good_one():
    assert labels("wave", 18, [ON, TINY], alone=True)[1] == [0, 0]
    assert labels("wave", 18, [TINY], alone=True) == [[-1, 0]]
