import numpy as np

from posecue._core import MOTION_CHANNELS, SHAPE_CHANNELS
from posecue.inspection.glyphs import ELLIPSE_COST, deformation_ellipse, edge_strokes, flow_arrows


def test_a_gradient_to_the_right_is_an_upright_stroke_in_its_cell():
    cells = np.zeros((2, 3, SHAPE_CHANNELS))
    cells[1, 2, [0, 18]] = 1
    cells[0, 0] = -1
    [stroke], [weight] = edge_strokes(cells)
    np.testing.assert_allclose(stroke, [(2.5, 1), (2.5, 2)], atol=0.05)
    assert weight == 2


def test_an_arrow_follows_the_most_rewarded_flow():
    cells = np.full((1, 2, MOTION_CHANNELS), -1.0)
    cells[0, 0, [2, 4]] = 3, 1
    np.testing.assert_allclose(flow_arrows(cells), [[(0, 3), (0, 0)]], atol=1e-9)


def test_an_ellipse_surrounds_the_cheapest_displacement_within_reach():
    centre, radii = deformation_ellipse(ELLIPSE_COST * np.array([-8, 4, 0, 0]), reach=3)
    np.testing.assert_allclose([centre, radii], [(1, 0), (0.5, 3)])
