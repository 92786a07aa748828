import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

from posecue import Detector, Model
from posecue.detection.candidates import matcher_of
from posecue.detection.links import link_scorer_of
from posecue.monitoring.areas import Area
from posecue.monitoring.rules import Rules, Sieve
from support.messages import make_event

LEFT = Area([[0, 0], [0.5, 0], [0.5, 1], [0, 1]])
RIGHT = Area([[0.5, 0], [1, 0], [1, 1], [0.5, 1]])


def walk(*places):
    kinds = ["start", *["update"] * (len(places) - 2), "end"]
    return [
        make_event(id="a", type=kind, box=(x - 0.05, 0.2, x + 0.05, 1.0))
        for kind, x in zip(kinds, places, strict=True)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_any_polygon_holds_the_points_that_matplotlib_says(seed):
    rng = np.random.default_rng(seed)
    corners, points = rng.random((3 + seed, 2)), rng.random((500, 2))
    assert (Area(corners).holds(points) == Path(corners).contains_points(points)).all()


def test_an_event_names_the_zones_in_the_order_they_were_entered():
    sieve = Sieve(Rules(zones={"left": LEFT, "right": RIGHT}))
    told = sieve.sift(walk(0.9, 0.2, 0.9))
    assert [event.zones for event in told] == [["right"], ["right", "left"], ["right", "left"]]
    assert sieve.open_ids == []


@pytest.mark.parametrize(
    "rules", [Rules(ignored=(LEFT,)), Rules(zones={"z": RIGHT}, only_in=frozenset("z"))]
)
def test_an_event_starts_only_where_it_is_wanted_and_then_always_ends(rules):
    assert Sieve(rules).sift(walk(0.1, 0.2, 0.9)) == []
    told = Sieve(rules).sift(walk(0.1, 0.9, 0.2, 0.1))
    assert [event.type for event in told] == ["start", "update", "end"]


def test_someone_on_a_screen_is_ignored_but_not_someone_in_front_of_it():
    screen = Area([[0.3, 0.2], [0.7, 0.2], [0.7, 0.5], [0.3, 0.5]])
    assert screen.covers((0.4, 0.22, 0.5, 0.56))
    assert not screen.covers((0.4, 0.1, 0.6, 0.9))


def test_a_threshold_is_the_least_score_of_a_start(waving_scene):
    frames = [(waving_scene.frame(time), time) for time in np.arange(45) / 15]

    def start_scores(**thresholds):
        detector = Detector(thresholds=thresholds)
        events = (event for frame in frames for event in detector.process(*frame))
        return [event.score for event in events if event.type == "start"]

    [usual] = start_scores()
    assert usual < 0.995 and all(score >= 0.995 for score in start_scores(wave_both=0.995))


def test_cameras_share_any_number_of_models_and_unused_ones_are_freed():
    models = [replace(Model.bundled()) for _ in range(10)]
    assert [matcher_of(model) for model in models] == [matcher_of(model) for model in models]
    link_scorer_of(models[0])
    first = weakref.ref(models.pop(0))
    gc.collect()
    assert first() is None
