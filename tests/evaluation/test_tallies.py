import numpy as np

from posecue.evaluation.parts import PartTally
from posecue.evaluation.snippets import SnippetTally
from posecue.skeleton import Joint

ACTOR, NEARLY, ELSEWHERE = np.array([(0, 0, 0.4, 1), (0.05, 0, 0.45, 1), (0.6, 0, 1, 1)])


def test_snippet_recall_is_read_at_a_tenth_of_a_false_positive_an_image():
    tally, other = SnippetTally(), SnippetTally()
    # The second box is the first's person again, so it is neither right nor false.
    tally.add_image(np.array([ACTOR, NEARLY, ELSEWHERE]), np.array([2, 1.8, 1]), [ACTOR])
    tally.add_image(np.array([NEARLY]), np.array([0.5]), [ACTOR])
    other.add_image(np.array([ELSEWHERE, ACTOR]), np.array([0, -0.5]), [ACTOR])
    for truths in [[ACTOR]] + 6 * [[]]:
        other.add_image(np.empty((0, 4)), np.empty(0), truths)
    tally.merge(other)
    curve = tally.curve()
    assert curve.points == [(0, 0.25), (0.1, 0.25), (0.1, 0.5), (0.2, 0.5), (0.2, 0.75)]
    assert curve.recall == 0.5


def test_a_part_is_correct_within_half_its_limb_on_the_pictures_side():
    joints = np.full((len(Joint), 2), np.nan)
    # Seen from the front, so the person's left arm is on the picture's right.
    joints[[Joint.LEFT_ELBOW, Joint.LEFT_WRIST]] = (80, 50), (80, 30)
    joints[[Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST]] = (20, 50), (20, 30)
    centres = {"left_hand": (29, 30), "right_hand": (91, 30), "head": (50, 10), "cup": (0, 0)}
    tally = PartTally()
    assert tally.pcp is None
    tally.add_actor({name: np.array(centre) for name, centre in centres.items()}, joints)
    assert tally.by_part() == {"left_hand": 1, "right_hand": 0}
    assert tally.pcp == 0.5
