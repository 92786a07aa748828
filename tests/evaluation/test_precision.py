import numpy as np
import pytest

from posecue.evaluation.precision import Ranking
from posecue.evaluation.tubes import Detection, Tube, shared_volume, video_iou

LEFT = (0, 0, 0.5, 1)


def tube(start, end, box=LEFT):
    return Tube(start, end, np.array([(start, *box)]))


def detections(*scored):
    return [Detection("wave", score, found) for score, found in scored]


def test_overlaps_of_still_boxes():
    a, b = tube(0, 4), tube(2, 6, (0.25, 0, 0.75, 1))
    assert a.volume == pytest.approx(2)
    assert shared_volume(a, b) == pytest.approx(0.5)
    assert video_iou(a, b) == pytest.approx(1 / 3 * 1 / 3)
    assert video_iou(a, tube(4, 5)) == shared_volume(a, tube(1, 1)) == 0


def test_a_box_moves_straight_between_its_rows():
    leaving = Tube(0, 2, np.array([(0, *LEFT), (2, 0.5, 0, 1, 1)]))
    assert shared_volume(leaving, tube(0, 2)) == pytest.approx(0.5)


def test_a_second_detection_of_one_truth_is_false_under_iou():
    ranking = Ranking()
    found = detections((0.7, tube(10, 13)), (0.9, tube(0, 4)), (0.8, tube(0, 3)))
    ranking.add_by_iou(found, [tube(0, 4), tube(10, 14), tube(20, 24)], 0.5)
    curve = ranking.curve()
    np.testing.assert_allclose(curve.points, [(1 / 3, 1), (1 / 3, 1 / 2), (2 / 3, 2 / 3)], 1e-5)
    assert curve.ap == pytest.approx(1 / 3 + 1 / 3 * 2 / 3)


@pytest.mark.parametrize(("threshold", "ap"), [(0.2, 1), (0.5, 0)])
def test_the_iou_threshold_decides(threshold, ap):
    ranking = Ranking()
    ranking.add_by_iou(detections((1, tube(0, 3))), [tube(0, 10)], threshold)
    assert ranking.curve().ap == ap


@pytest.mark.parametrize(
    ("spans", "recall", "precision"),
    [
        ([(0, 1)], 0, 1),  # all inside the truth, but an eighth of it
        ([(0, 40)], 1, 0),  # all of the truth, but four fifths outside
        ([(0, 3), (4, 7)], 1, 1),  # both count as correct
    ],
)
def test_cuboids_judge_truths_and_detections_apart(spans, recall, precision):
    ranking = Ranking()
    ranking.add_by_cuboids(detections(*((1, tube(*span)) for span in spans)), [tube(0, 8)])
    assert ranking.curve().points == [(recall, precision)]


@pytest.mark.parametrize("order", [1, -1])
def test_equal_scores_give_one_point_in_any_order(order):
    ranking = Ranking()
    for truths in [[tube(0, 4)], []][::order]:
        ranking.add_by_iou(detections((1, tube(0, 4))), truths, 0.5)
    assert (ranking.curve().points, ranking.curve().ap) == ([(1, 0.5)], 0.5)


def test_ap_is_none_without_truths_and_zero_without_detections():
    ranking = Ranking()
    ranking.add_by_cuboids(detections((1, tube(0, 4))), [])
    assert ranking.curve() is None
    ranking = Ranking()
    ranking.add_by_cuboids([], [tube(0, 4)])
    assert ranking.curve().ap == 0
