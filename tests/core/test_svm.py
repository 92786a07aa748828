import numpy as np
import pytest
from scipy.optimize import minimize

from posecue import _core

COST, SPLIT, SIZE, EXAMPLES = 0.5, 67, 70, 12


@pytest.fixture(scope="module")
def problem():
    """Each example has a true output, the background, and a rival of the other class."""
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 128, (2 * EXAMPLES, SIZE), np.uint8)
    outputs = []
    for i in range(EXAMPLES):
        own, other = i % 2, 1 - i % 2
        outputs += [(2 * i, own, own, 0, COST), (-1, 0, 0, 1, 0), (2 * i + 1, other, 2, 2, 0)]
    scale, centre = rng.uniform(0.001, 0.005, (2, SIZE)).astype(np.float32) * [[1], [30]]
    starts = np.arange(0, len(outputs) + 1, 3, dtype=np.int32)
    return rows, np.float32(scale), np.float32(centre), np.array(outputs, _core.SVM_OUTPUT), starts


def solve(rows, scale, centre, outputs, starts, target=""):
    settings = {"shapes": 2, "motions": 3, "tolerance": 1e-5, "most_passes": 9999, "seed": 0}
    return _core.solve_svm(rows, SPLIT, scale, centre, outputs, starts, **settings, target=target)


def test_the_solution_is_a_general_solvers(target, problem):
    rows, scale, centre, outputs, starts = problem
    features = np.zeros((len(outputs), 2 * SPLIT + 3 * (SIZE - SPLIT)))
    for full, (row, shape, motion, _, _) in zip(features, outputs, strict=True):
        if row >= 0:
            values = rows[row] * scale - centre
            full[: 2 * SPLIT].reshape(2, -1)[shape] = values[:SPLIT]
            full[2 * SPLIT :].reshape(3, -1)[motion] = values[SPLIT:]
    planes = features[::3].repeat(3, axis=0) - features
    dual = minimize(
        lambda alpha: ((alpha @ planes) ** 2).sum() / 2 - alpha @ outputs["loss"],
        outputs["alpha"],
        bounds=[(0, None)] * len(outputs),
        constraints={"type": "eq", "fun": lambda alpha: alpha.reshape(-1, 3).sum(axis=1) - COST},
        tol=1e-12,
    )
    shape, motion, primal, _ = solve(rows, scale, centre, outputs.copy(), starts, target)
    assert primal == pytest.approx(-dual.fun, rel=1e-3)
    assert np.r_[shape.ravel(), motion.ravel()] == pytest.approx(dual.x @ planes, abs=0.01)


@pytest.mark.parametrize("field", ["row", "shape", "motion"])
def test_an_index_out_of_range_is_refused(problem, field):
    rows, scale, centre, outputs, starts = problem
    outputs = outputs.copy()
    outputs[field][0] = 99
    with pytest.raises(ValueError, match="out of range"):
        solve(rows, scale, centre, outputs, starts)
