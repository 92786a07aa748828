from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imread

from posecue.model import Linking, Model, Templates
from posecue.model.action import SCENE_MAP_SIZE
from support.processes import json_lines, run_posecue
from support.videos import write_pattern

ODD_NAME = "[/red]$_{$"


@pytest.fixture(scope="module")
def model_path(tmp_path_factory):
    """One action with only a root, and one with an object, a scene map and poses in order."""
    model = Model.bundled()

    def action(name, part_names):
        templates = Templates.zeros(model.geometry, 2, 1, len(part_names))
        arrays = {key: np.zeros(axes) for key, axes in Linking.layout(2, len(part_names)).items()}
        return replace(
            model.actions[0],
            name=name,
            part_names=part_names,
            templates=templates,
            linking=Linking(**arrays, rescaling=0.0),
        )

    drink = action("drink", ("hand", "cup"))
    drink = replace(drink, repeats=False, scene_map=np.zeros((2, *SCENE_MAP_SIZE)))
    drink.templates.parents[:, 1] = 0
    drink.linking.transitions[1, 0] = -100
    drink.scene_map[0, 5:15, 30:40] = 0.5
    path = tmp_path_factory.mktemp("model") / "model.npz"
    replace(model, actions=(action(ODD_NAME, ()), drink)).save(path)
    return path


def test_json_describes_the_chosen_action(model_path):
    [summary] = json_lines(run_posecue("inspect", model_path, "--action", "drink", "--json").stdout)
    [action] = summary["actions"]
    expected = {"repeats": False, "poses": 2, "objects": ["cup"], "scene_maps": ["hand"]}
    assert expected.items() <= action.items()


def test_it_draws_any_action_and_replaces_its_own_picture(model_path, tmp_path):
    picture, video = tmp_path / "model.png", write_pattern(tmp_path / "view.mp4", frames=2)
    first = run_posecue("inspect", model_path, "-o", picture)
    assert first.returncode == 0
    assert ODD_NAME in first.stdout and "root only" in first.stdout
    plain = imread(picture)
    assert run_posecue("inspect", model_path, "-o", picture, "--over", video).returncode == 0
    assert (imread(picture) != plain).any()

    assert run_posecue("inspect", model_path, "-o", picture, "--over", picture).returncode == 2


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["--action", "juggle"], "choose from wave"),
        (["-o", "model.npz"], "must end in .png"),
        (["-o", "missing/model.png"], "no such folder"),
        (["--over", "view.mp4"], "add -o"),
    ],
)
def test_wrong_usage_is_one_line(arguments, text, tmp_path):
    result = run_posecue("inspect", *arguments, cwd=tmp_path)
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (2, "")
    assert text in line
