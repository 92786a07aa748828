from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

CAPSULE_FLOATS: int
TEXTURE_SIDE: int

def draw_capsules(
    background: NDArray[np.uint8],
    capsules: NDArray[np.floating[Any]],
    textures: NDArray[np.uint8],
    towards_light: Sequence[float],
    ambient: float,
) -> NDArray[np.uint8]: ...
