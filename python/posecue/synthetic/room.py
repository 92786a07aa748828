"""The tidy room that scenes play in."""

import cv2
import numpy as np

from posecue.synthetic.backgrounds import as_picture
from posecue.synthetic.camera import Camera
from posecue.synthetic.geometry import Picture, vector

_WALL = -1.8  # Its z; figures stand at about 0.
_FAR = 12.0
_FRACTION_BITS = 4

# Left, right, bottom, top, in metres on the wall, and a grey level.
_FITTINGS = (
    (-_FAR, _FAR, 0.0, 0.1, 225),  # skirting board
    (-2.75, -1.75, 0.0, 2.1, 222),  # door
    (-2.67, -1.83, 0.0, 2.02, 178),
    (-1.96, -1.87, 1.0, 1.04, 70),
    (-0.95, -0.35, 1.55, 2.0, 120),  # picture
    (-0.9, -0.4, 1.6, 1.95, 212),
    (0.45, 1.85, 1.0, 2.25, 165),  # window
    (0.51, 1.12, 1.06, 2.19, 236),
    (1.18, 1.79, 1.06, 2.19, 236),
    (2.15, 3.05, 0.0, 0.85, 128),  # chest of drawers
    (2.2, 3.0, 0.08, 0.41, 152),
    (2.2, 3.0, 0.46, 0.79, 152),
)


def draw_room(camera: Camera) -> Picture:
    """For a camera that faces the wall."""
    picture = np.full((camera.height, camera.width), 200, np.uint8)

    def pixels(x: list[float], y: list[float] | float, z: list[float] | float) -> list[np.ndarray]:
        return [
            np.rint(camera.project(vector(x, y, z))[:, :2] * 2**_FRACTION_BITS).astype(np.int32)
        ]

    near = float(camera.position[2]) - 1
    floor = pixels([-_FAR, _FAR, _FAR, -_FAR], 0, [_WALL, _WALL, near, near])
    cv2.fillPoly(picture, floor, 158, cv2.LINE_AA, _FRACTION_BITS)
    for x in np.arange(-_FAR, _FAR, 0.45).tolist():
        cv2.polylines(
            picture, pixels([x, x], 0, [_WALL, near]), False, 148, 1, cv2.LINE_AA, _FRACTION_BITS
        )
    for left, right, bottom, top, grey in _FITTINGS:
        corners = pixels([left, right, right, left], [bottom, bottom, top, top], _WALL)
        cv2.fillPoly(picture, corners, grey, cv2.LINE_AA, _FRACTION_BITS)
    rows, columns = np.ogrid[-1 : 1 : camera.height * 1j, -1 : 1 : camera.width * 1j]
    return as_picture(picture * (1 - 0.07 * (rows**2 + columns**2)))
