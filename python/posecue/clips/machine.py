"""The SVMs of both frameworks: one against the rest, over several channels."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from posecue.arrays import Floats
from posecue.clips.settings import Framework


def compare(framework: Framework, these: Floats, those: Floats) -> Floats:
    """For each pair of one channel's vectors: their product, or their chi-squared distance."""
    if framework == "fisher":
        return these @ those.T
    # (a - b)^2 / (a + b) is a + b - 4 / (1/a + 1/b), which takes fewer passes.
    mine, theirs = (1 / np.maximum(own, 1e-12) for own in (these, those))
    shared = np.array([np.reciprocal(own + theirs).sum(axis=1) for own in mine])
    return np.maximum(0.5 * (these.sum(axis=1)[:, None] + those.sum(axis=1)) - 2 * shared, 0)


def kernel(
    framework: Framework, comparisons: Mapping[str, Floats], scales: Mapping[str, float]
) -> Floats:
    """For words, this is the paper's equation 2."""
    total = np.sum([scale * comparisons[name] for name, scale in scales.items()], axis=0)
    return total if framework == "fisher" else np.exp(-total)


@dataclass(frozen=True, eq=False)
class Machine:
    framework: Framework
    scales: Mapping[str, float]
    # By channel: the support vectors; or, if linear, already their sum for each class.
    references: Mapping[str, Floats]
    coefficients: Floats  # [reference, class]
    bias: Floats

    def scores(self, vectors: Mapping[str, Floats]) -> Floats:
        """Each class's probability."""
        comparisons = {
            name: compare(self.framework, vectors[name][None], own)
            for name, own in self.references.items()
        }
        margins = (
            kernel(self.framework, comparisons, self.scales)[0] @ self.coefficients + self.bias
        )
        odds = np.exp(margins - margins.max())
        return odds / odds.sum()
