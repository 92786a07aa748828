import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posecue import _core
from support.pictures import sliding, snippet_of, texture

OPEN = -(1 << 28)


def random_templates(shapes=3, motions=2, parts=2, rotations=2, width=3, height=5, reach=1):
    rng = np.random.default_rng(0)

    def weights(*axes):
        return rng.integers(-127, 128, axes, np.int8)

    return {
        "root_shape": weights(shapes, height, width, 32),
        "root_motion": weights(shapes, motions, height, width, 16),
        "part_shape": weights(shapes, parts, rotations, 4, 4, 32),
        "part_motion": weights(shapes, motions, parts, rotations, 4, 4, 16),
        "parents": np.full((shapes, parts), -1, np.int32),
        "anchors": rng.integers(-25, 25, (shapes, parts, 2), np.int32),
        "deformation": rng.integers(-2000, 9000, (shapes, parts, 4), np.int32),
        "bias": rng.integers(-9999, 9999, (shapes, motions), np.int32),
        "action": np.zeros(shapes, np.int32),
        "score_floors": np.full((shapes, motions, parts + 1), OPEN, np.int32),
        "deformation_floors": np.full((shapes, motions, parts), OPEN, np.int32),
        "least_moving": 0.0,
        "origin": (width // 2, height // 2),
        "reach": reach,
    }


def plain_score(t, snippet, template, level, x, y):
    shape, motion = divmod(template, t["bias"].shape[1])

    def response(level, x, y, shape_filter, motion_filter):
        height, width = shape_filter.shape[:2]
        halves = snippet.windows(np.int32([[level, x, y]]), width, height)
        filters = shape_filter, motion_filter
        return sum((half.astype(int) * f).sum() for half, f in zip(halves, filters, strict=True))

    score = t["bias"][shape, motion]
    score += response(level, x, y, t["root_shape"][shape], t["root_motion"][shape, motion])
    shifts = range(-t["reach"], t["reach"] + 1)
    for part, (left, top) in enumerate(t["anchors"][shape]):
        turns = list(
            zip(t["part_shape"][shape, part], t["part_motion"][shape, motion, part], strict=True)
        )
        score += max(
            response(level - 3, 2 * x + left + dx, 2 * y + top + dy, *filters)
            - t["deformation"][shape, part] @ [dx, dx * dx, dy, dy * dy]
            for dx in shifts
            for dy in shifts
            for filters in turns
        )
    return score


@pytest.fixture(scope="module")
def snippet():
    return snippet_of(sliding(0, 3, 1))


@pytest.mark.parametrize(
    "sizes",
    [
        {},
        {"shapes": 17, "motions": 3, "parts": 0},
        {"shapes": 1, "motions": 4, "width": 12, "height": 12, "reach": 2},
        {"shapes": 33, "motions": 1, "parts": 1, "rotations": 1, "width": 1, "height": 1},
    ],
)
def test_scores_match_a_plain_reference(target, snippet, sizes):
    t = random_templates(**sizes)
    places = np.int32([[3, x, x // 2] for x in range(-9, 24, 3)] + [[5, 2, 1], [3, 900, -900]])
    table = _core.Cascade(**t, target=target).match(snippet, places, np.ones(t["bias"].size, bool))
    assert len(table) == len(places) * t["bias"].size
    assert table[:, 4].tolist() == [plain_score(t, snippet, *row[:4]) for row in table]


def test_the_largest_products_do_not_saturate(target):
    t = random_templates(parts=0)
    t["root_shape"][:] = 127
    stripes = np.tile(np.uint8([0, 0, 255, 255]), (120, 40))
    snippet = snippet_of([stripes])
    row = _core.Cascade(**t, target=target).match(snippet, np.int32([[3, 0, -2]]), np.ones(6, bool))
    assert row[0, 4] == plain_score(t, snippet, *row[0, :4])


def test_with_open_floors_the_cascade_is_exhaustive(snippet):
    cascade = _core.Cascade(**random_templates())
    found = cascade.search(snippet, most_roots=10**6)
    assert len(found) > 20
    assert (found == cascade.search(snippet, exhaustive=True)).all()


@pytest.mark.parametrize("floors", ["score_floors", "deformation_floors"])
def test_a_floor_prunes_its_own_shape_only(snippet, floors):
    t = random_templates()
    assert 3 in _core.Cascade(**t).search(snippet)[:, 0]
    t[floors][1, :, 1] = -OPEN
    assert set(_core.Cascade(**t).search(snippet)[:, 0]) == {0, 1, 4, 5}


def test_nothing_is_searched_where_nothing_moves():
    cascade = _core.Cascade(**random_templates() | {"least_moving": 0.01})
    frames = [texture(0) for _ in range(3)]
    assert len(cascade.search(snippet_of(frames))) == 0
    frames[2][:16, :16] = 255
    found = cascade.search(snippet_of(frames))
    assert len(found) > 0
    assert (found[:, 2:4] < 2).all()


def test_only_places_that_pass_the_gate_are_searched(snippet):
    gate = random_templates(parts=0)
    gate["score_floors"][:] = _core.Cascade(**gate).search(snippet)[0, 4]
    gate = _core.Cascade(**gate)
    found = _core.Cascade(**random_templates(), gate=gate).search(snippet)
    assert {tuple(row) for row in found[:, 1:4]} == {tuple(gate.search(snippet)[0, 1:4])}


def test_suppression_leaves_one_match_of_an_action_at_a_place(snippet):
    t = random_templates()
    found = _core.Cascade(**t).search(snippet, per_place=1)
    sizes = np.array([level[0] for level in snippet.levels])[found[:, 1:2]]
    low, high = found[:, 2:4] * sizes, (found[:, 2:4] + (3, 5)) * sizes
    both = np.clip(np.minimum(high, high[:, None]) - np.maximum(low, low[:, None]), 0, None).prod(2)
    areas = both.diagonal()
    assert np.triu(both / (areas + areas[:, None] - both), 1).max() < 0.4501
    assert (np.diff(found[:, 4]) <= 0).all()


@given(
    st.sampled_from(sorted(set(random_templates()) - {"least_moving", "origin", "reach"})),
    st.data(),
)
def test_arrays_that_disagree_are_refused(name, data):
    t = random_templates()
    t[name] = np.delete(t[name], 0, axis=data.draw(st.integers(0, t[name].ndim - 1)))
    with pytest.raises(ValueError, match="out of range"):
        _core.Cascade(**t)


@pytest.mark.parametrize("place", [[0, 0, 0], [99, 0, 0], [3, 2**31 - 1, 0], [3, 0]])
def test_places_off_the_pyramid_are_refused(snippet, place):
    with pytest.raises(ValueError, match="place"):
        _core.Cascade(**random_templates()).match(snippet, np.int32([place]), np.ones(6, bool))


def test_the_turns_of_a_sweep_share_out_the_levels(snippet):
    cascade = _core.Cascade(**random_templates())
    turns = [set(cascade.search(snippet, sweep=(3, turn))[:, 1]) for turn in range(3)]
    assert [{level % 3 for level in levels} for levels in turns] == [{0}, {1}, {2}]


def test_levels_that_are_not_swept_are_searched_near_people_only(snippet):
    cascade, (cell, *_) = _core.Cascade(**random_templates()), snippet.levels[4]
    focus = np.float32([[7 * cell, 5.5 * cell, 3 * cell]] * 2)
    found = cascade.search(snippet, sweep=(100, 0), focus=focus, per_place=6)
    assert set(found[:, 1]) <= {3, 4, 5}
    necks = found[found[:, 1] == 4, 2:4] + (1, 2)
    assert len(necks) > 0
    assert np.abs(necks - (7, 5)).max() <= 2


def test_few_regions_keep_the_best_root(snippet):
    cascade = _core.Cascade(**random_templates(parts=0, motions=1))
    found = cascade.search(snippet, hits=(3, 1))
    assert len(found) == 3
    assert (found[0] == cascade.search(snippet)[0]).all()
