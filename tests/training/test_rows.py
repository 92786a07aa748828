import numpy as np
import pytest

from posecue.detection.matcher import Matcher
from posecue.model import Geometry, Model
from posecue.training.design import Design
from posecue.training.rows import RowLayout
from support.pictures import sliding, snippet_of

GEOMETRY = Geometry(finest_cell=4.0, rotations=(0.0, -20.0, 20.0))


def design(names, parents, body_parts, seen_parts, mirror):
    anchors = np.random.default_rng(0).integers(-4, 12, (2, len(names), 2)).astype(float)
    parents = np.tile(np.array(parents, float), (2, 1))
    return Design(
        "a", names, body_parts, seen_parts, 2, mirror, parents, anchors, np.zeros((2, 4)), {}
    )


@pytest.fixture(scope="module")
def matched():
    """A mirrored action with a strong and a weak object, and a plain one with fewer parts."""
    designs = [
        design(("left_hand", "right_hand", "cup", "floor"), (-1, -1, 0, 1), 2, 3, mirror=True),
        design(("part_1",), (-1,), 1, 1, mirror=False),
    ]
    layout, rng = RowLayout(GEOMETRY, designs, Model.bundled().background), np.random.default_rng(0)
    weights = rng.uniform(-0.1, 0.1, (layout.poses, layout.size)).astype(np.float32)
    layout.field(weights, "deformation")[..., 1::2] = -0.05
    shape = weights[:, : layout.split]
    motion = rng.uniform(-0.1, 0.1, (2 * layout.poses, layout.size - layout.split)).astype(
        np.float32
    )
    matcher, snippet = (
        Matcher(GEOMETRY, layout.templates(shape, motion)),
        snippet_of(sliding(0, 3, 1)),
    )
    places = np.int32([[3, x, x // 3] for x in range(-3, 15, 2)])
    matches = matcher.read(matcher.cascade.match(snippet, places, np.ones(12, bool)))
    rows = layout.cut(snippet, matches)
    layout.straighten(rows, matches.template, matches.placements)
    shapes, motions = layout.blocks(matches.template)
    by_svm = (
        (rows * layout.scale - layout.centre) * np.hstack([shape[shapes], motion[motions]])
    ).sum(1)
    return matches, by_svm


def test_the_svm_scores_a_row_as_the_detector_scores_its_match(matched):
    matches, by_svm = matched
    assert set(matches.placements[..., 2].ravel()) == {0, 1, 2}
    assert matches.score.std() > 0.3
    assert matches.score == pytest.approx(by_svm, abs=0.03)


def test_a_weak_object_follows_its_body_part_also_in_the_mirror(matched):
    matches, _ = matched
    upright, mirrored = (matches.part_cells[matches.template == t] for t in (0, 4))
    assert len(np.unique(upright[:, 3] - upright[:, 1], axis=0)) == 1
    assert (mirrored[:, 3] - mirrored[:, 0] == (upright[:, 3] - upright[:, 1]) * (-1, 1)).all()
