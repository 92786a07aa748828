"""Names an action that was shown only a few times, by how like those times a movement is.

Templates fitted to one person know that person's clothes. The motion around the neck does not.
"""

from dataclasses import dataclass

import numpy as np

from posecue._core import HISTORY_MEASURES, HISTORY_SIDE
from posecue.arrays import Bytes, Floats
from posecue.model.judge import INPUT_SCALE, STRETCH_CHANNELS

_STRETCHES = len(STRETCH_CHANNELS)
TRACE_SIZE = HISTORY_SIDE**2 * _STRETCHES * 3
_SPEED_WEIGHT = 0.7
# A trace with less energy than this is shortened, so that noise is like nothing.
_FAINT = 6.0
# The cosine that is as likely the action as not, and the log-odds that a whole cosine is worth.
_EVEN_COSINE, _SLOPE = 0.66, 20.0
# A rival's log-odds count against the action from here, or from what its own examples reach.
QUIET_RIVAL, _SUSPICION_WEIGHT = -2.0, 2.0


def _blur(size: int, sigma: float) -> Floats:
    offsets = np.subtract.outer(np.arange(size), np.arange(size))
    return (np.exp(-0.5 * (offsets / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))).astype(np.float32)


_ACROSS_CELLS = np.kron(*[_blur(HISTORY_SIDE, 0.7)] * 2)
# From each stretch's speeds right, down, left and up, and its whole speed.
_FLOW = np.array([[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0], [0, 0, _SPEED_WEIGHT]], np.float32)
_ACROSS_TIME = np.kron(_blur(_STRETCHES, 0.5), _FLOW)


def traces_of(histories: Bytes) -> Floats:
    """[person, TRACE_SIZE], of about unit length: net flow and speed, blurred in place and time."""
    axes = (len(histories), HISTORY_SIDE**2, _STRETCHES * HISTORY_MEASURES)
    cells = histories[..., : axes[2]].reshape(axes) * INPUT_SCALE
    measures = cells.reshape(-1, HISTORY_MEASURES)
    measures[:, 4] = np.sqrt(np.einsum("nm,nm->n", measures[:, :4], measures[:, :4]))
    traces = (_ACROSS_CELLS @ (cells @ _ACROSS_TIME)).reshape(-1, TRACE_SIZE)
    return traces / np.sqrt(np.einsum("nt,nt->n", traces, traces) + _FAINT)[:, None]


@dataclass(frozen=True, eq=False)
class Likeness:
    examples: Floats  # unit traces of the action as it ends
    counterexamples: Floats  # and of other movements that came close
    usual_rivals: Floats  # the log-odds that each rival action reaches on the examples

    @staticmethod
    def layout(examples: int, counterexamples: int, rivals: int) -> dict[str, tuple[int, ...]]:
        return {
            "examples": (examples, TRACE_SIZE),
            "counterexamples": (counterexamples, TRACE_SIZE),
            "usual_rivals": (rivals,),
        }

    def verdicts(self, traces: Floats, rivals: Floats) -> Floats:
        """Log-odds. `rivals` is [person, rival]: the highest log-odds of late for common actions.

        The end of a wave looks like the end of a throw, but only one of them was a wave just now.
        """
        cosine = (traces @ self.examples.T).max(axis=1)
        contrary = (traces @ self.counterexamples.T).max(axis=1, initial=0)
        suspicion = _SUSPICION_WEIGHT * (rivals - self.usual_rivals).max(axis=1, initial=0)
        return np.minimum(
            _SLOPE * (cosine - _EVEN_COSINE) - suspicion, _SLOPE * (cosine - contrary)
        )
