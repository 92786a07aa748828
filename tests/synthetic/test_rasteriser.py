import numpy as np
import pytest

from posecue._core.render import CAPSULE_FLOATS, TEXTURE_SIDE, draw_capsules

BLACK = np.zeros((60, 80), np.uint8)
TILES = np.array([np.full((TEXTURE_SIDE, TEXTURE_SIDE), grey, np.uint8) for grey in (200, 100)])


def row(start, end, radii, *, texture=0, smear=(0, 0), axes=(1, 1, 1), open_end=False):
    ends = [*start, radii[0], *smear, 0, *end, radii[1], *smear, 1]
    return [*ends, *np.diag(axes).ravel(), texture, open_end]


def draw(*rows, tiles=TILES, light=(0, 0, 0), ambient=1):
    return draw_capsules(BLACK, np.array(rows), tiles, light, ambient)


def area(picture):
    return picture.sum() / 200


def test_a_capsule_covers_its_area_with_soft_edges():
    picture = draw(row((20, 20, 0), (50, 40, 7), (8, 8)))
    assert area(picture) == pytest.approx(np.hypot(30, 20) * 16 + np.pi * 64, rel=0.01)
    assert np.count_nonzero((picture > 0) & (picture < 200)) > 80
    assert not BLACK.any()


def test_axes_flatten_it_and_an_open_end_has_no_cap():
    ellipse = draw(row((40, 30, 0), (40, 30, 0), (20, 20), axes=(1, 0.5, 1)))
    assert area(ellipse) == pytest.approx(np.pi * 20 * 10, rel=0.01)
    tube = draw(row((20, 30, 0), (60, 30, 0), (8, 8), open_end=True))
    assert area(tube) == pytest.approx(40 * 16 + np.pi * 32, rel=0.01)


@pytest.mark.parametrize("end", [(55, 35, 20), (55, 35, -20), (31, 30, 40), (31, 30, -40)])
def test_a_tapered_capsule_is_shaded_like_the_spheres_that_it_sweeps(end):
    start, light = np.array([30, 28, 0]), np.array([0.4, -0.4, -0.5])
    along = np.linspace(0, 1, 300)[:, None]
    centres, radii = start + along * (end - start), 14 - 8 * along
    capsule = row(start, end, (14, 6))
    y, x = np.nonzero(draw(capsule) == 200)
    dx, dy = x - centres[:, :1], y - centres[:, 1:2]
    bulge = np.sqrt(np.maximum(radii**2 - dx**2 - dy**2, 0))
    nearest = np.where(bulge > 0, centres[:, 2:] - bulge, np.inf).argmin(axis=0)
    normals = (np.array([dx, dy, -bulge]) / radii)[:, nearest, np.arange(len(x))]
    expected = 200 * (0.3 + np.maximum(light @ normals, 0))
    assert np.abs(draw(capsule, light=light, ambient=0.3)[y, x] - expected).mean() < 1


def test_the_nearer_surface_wins_in_any_order():
    slanted = row((10, 30, -30), (70, 30, 30), (6, 6))
    level = row((10, 30, 0), (70, 30, 0), (6, 6), texture=1)
    for picture in (draw(slanted, level), draw(level, slanted)):
        assert (picture[30, 15], picture[30, 65]) == (200, 100)


def test_texture_moves_with_the_capsule():
    tiles = np.random.default_rng(0).integers(0, 256, TILES.shape, np.uint8)
    before = draw(row((20, 15, 0), (25, 40, 0), (9, 7)), tiles=tiles)
    after = draw(row((33, 19, 0), (38, 44, 0), (9, 7)), tiles=tiles)
    assert before[20:35, 18:26].std() > 20
    np.testing.assert_allclose(np.roll(before, (4, 13), (0, 1)), after, atol=1)


def test_smear_spreads_an_edge_without_adding_light():
    sharp, smeared = (
        draw(row((40.3, -50, 0), (40.3, 99, 0), (2, 2), smear=(s, 0)))[30] for s in (0, 10)
    )
    assert np.count_nonzero(smeared) > np.count_nonzero(sharp) + 6
    assert area(smeared) == pytest.approx(area(sharp), rel=0.03)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e30, -1e30])
def test_a_capsule_with_a_wild_value_is_skipped(bad):
    rows = np.tile(row((20, 20, 0), (50, 40, 0), (8, 8)), (CAPSULE_FLOATS, 1)).astype(float)
    np.fill_diagonal(rows, bad)
    assert not draw(*rows).any()


def test_random_rows_and_light_are_survived():
    rng = np.random.default_rng(0)
    rows = rng.choice([0, 1, -1, 1e-30, 1e-4, 30, 9e4, -9e4], (20_000, CAPSULE_FLOATS))
    assert draw(*rows).any()
    assert not draw(*rows, ambient=np.nan).any()


@pytest.mark.parametrize(
    ("background", "rows", "tiles"),
    [
        (BLACK[0], np.zeros((1, CAPSULE_FLOATS)), TILES),
        (BLACK, np.zeros((1, CAPSULE_FLOATS - 1)), TILES),
        (BLACK, np.zeros((1, CAPSULE_FLOATS)), TILES[:, 1:]),
    ],
)
def test_wrong_shapes_are_refused(background, rows, tiles):
    with pytest.raises(ValueError, match="must be"):
        draw_capsules(background, rows, tiles, (0, 0, 0), 1)
