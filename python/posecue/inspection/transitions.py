"""Draws how an action's templates follow one another."""

import math

import numpy as np
from matplotlib.axes import Axes
from scipy.special import softmax

from posecue.arrays import Floats
from posecue.model import Action

_MOST_LABELLED = 16
_LEAST_SHOWN = 0.5  # per cent


def template_name(pose: int, motion: int) -> str:
    """Poses are numbered as in events, and each one's motions are lettered."""
    return f"{pose}{chr(ord('a') + motion)}"


def transition_shares(action: Action) -> Floats:
    """[from, to]. The scores act as logarithms of probabilities, so a forbidden step gets none."""
    return softmax(action.linking.transitions.astype(float), axis=1)


def draw_transitions(axes: Axes, action: Action) -> None:
    percents, templates = 100 * transition_shares(action), action.templates
    most = percents.max()
    least = percents.min() if percents.min() < most else 0
    cells = axes.imshow(percents, cmap="Blues", vmin=least)
    axes.figure.colorbar(cells, cax=axes.inset_axes((1.03, 0, 0.04, 1)))
    axes.set(title="transitions, %", xlabel="to", ylabel="from")
    names = [template_name(*index) for index in np.ndindex(templates.bias.shape)]
    ticks = range(0, len(names), math.ceil(len(names) / _MOST_LABELLED))
    axes.set_xticks(ticks, names[:: ticks.step], fontsize=7)
    axes.set_yticks(ticks, names[:: ticks.step], fontsize=7)
    if templates.count > _MOST_LABELLED:
        return
    for row, column in np.argwhere(percents >= _LEAST_SHOWN):
        percent = percents[row, column]
        colour = "white" if percent > 0.4 * least + 0.6 * most else "black"
        axes.text(column, row, f"{percent:.0f}", ha="center", va="center", color=colour, size=8)
