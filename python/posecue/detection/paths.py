"""Scores the paths that link candidates from one snippet to the next."""

import numpy as np

from posecue.arrays import Floats
from posecue.detection.beam import Beam
from posecue.detection.candidates import Candidates
from posecue.detection.links import LONGEST_GAP_SECONDS, SNIPPET_SECONDS, link_scorer_of
from posecue.model import Model

WINDOW_SECONDS = 1.5
_MOST_STEPS = 30
# A snippet counts for an action from this score up, and no single one counts for too much.
NEUTRAL_SCORE = -0.4
_BEST_SCORE = 1.0

Node = tuple[Candidates, int]


def evidence(candidates: Candidates) -> Floats:
    """What each candidate adds to a path, whatever the frame rate."""
    above = np.minimum(candidates.matches.score, _BEST_SCORE) - NEUTRAL_SCORE
    return above * min(candidates.seconds / SNIPPET_SECONDS, 2)


def beam_of(model: Model) -> Beam[Candidates]:
    return Beam(link_scorer_of(model), window=WINDOW_SECONDS, most_steps=_MOST_STEPS)


def path_scores(beam: Beam[Candidates], candidates: Candidates) -> Floats:
    """Advances the beam. However slow the camera, a snippet may follow the one before."""
    gap = max(LONGEST_GAP_SECONDS, 1.5 * candidates.seconds)
    return beam.advance(candidates.time, candidates, evidence(candidates), gap)
