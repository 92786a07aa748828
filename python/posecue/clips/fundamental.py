"""The fundamental matrix of a pair of frames, as a test for parallax and as CamMotion.

Matches are rows of x, y in the earlier frame and x, y in the later, in pixels.
"""

import cv2
import numpy as np

from posecue.arrays import Flags, Floats

_TOLERANCE = 0.5  # pixels from the epipolar line
_FEWEST_MATCHES, _CONFIDENCE, _MOST_TRIALS = 16, 0.99, 30

# A camera that looks along its way, and has not moved yet.
STILL = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 0]]) / np.sqrt(2)
_PULL = 1e-5  # towards it; as strong as errors of about half a pixel

_LEAST_CAMERA_SHIFT, _LEAST_OWN_SHIFT = 0.5, 0.3  # pixels
_LEAST_EXPLAINED = 0.8
_COLUMNS, _LEAST_COLUMNS, _LEAST_IN_COLUMN = 8, 7, 2


def parallax_matrix(matches: Floats, own_motion: Floats, width: int) -> Floats | None:
    """The matrix, if it explains what the affine fit left over as the depth of a still scene.

    Without parallax the epipole is free, and RANSAC puts it where it explains a walker. So the
    camera must move, and what is explained must stretch right across the picture.
    """
    strays = np.hypot(*own_motion.T) > _LEAST_OWN_SHIFT
    if not _is_spread(matches[strays], width):
        return None
    carried = matches[:, 2:] - matches[:, :2] - own_motion
    if np.median(np.hypot(*carried.T)) < _LEAST_CAMERA_SHIFT:
        return None
    matrix, fits = _ransac(matches)
    explains = fits[strays].mean() >= _LEAST_EXPLAINED and _is_spread(matches[strays & fits], width)
    return matrix if explains else None


def camera_motion(matches: Floats, size: tuple[int, int]) -> Floats:
    """The matrix refitted on RANSAC's inliers, in half widths from the centre.

    Its norm is 1. A still or turning camera leaves many that fit, and of those, and of the two
    signs, this is the one nearest to STILL. So like motions give like matrices.
    """
    points = (matches[_ransac(matches)[1]].reshape(-1, 2, 2) - np.divide(size, 2)) / (size[0] / 2)
    points = np.concatenate([points, np.ones((len(points), 2, 1))], axis=2)
    equations = (points[:, 1, :, None] * points[:, 0, None, :]).reshape(-1, 9)
    normal = equations.T @ equations / max(len(points), 1) + _PULL * np.eye(9)
    left, values, right = np.linalg.svd(np.linalg.solve(normal, STILL.ravel()).reshape(3, 3))
    return (left[:, :2] * values[:2]) @ right[:2] / np.hypot(*values[:2])


def _ransac(matches: Floats) -> tuple[Floats | None, Flags]:
    """Where there is no matrix, as for frames that are alike, every match fits."""
    if len(matches) >= _FEWEST_MATCHES:
        matrix, fits = cv2.findFundamentalMat(
            matches[:, :2], matches[:, 2:], cv2.FM_RANSAC, _TOLERANCE, _CONFIDENCE, _MOST_TRIALS
        )
        if matrix is not None:
            return np.asarray(matrix, np.float64), fits.ravel() > 0
    return None, np.ones(len(matches), bool)


def _is_spread(matches: Floats, width: int) -> bool:
    counts = np.bincount((matches[:, 0] * _COLUMNS / width).astype(int))
    return bool(np.count_nonzero(counts >= _LEAST_IN_COLUMN) >= _LEAST_COLUMNS)
