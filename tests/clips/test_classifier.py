import json
import tracemalloc
import zipfile
from itertools import cycle, islice

import numpy as np
import pytest
from sklearn.metrics.pairwise import additive_chi2_kernel

from posecue import Model, clips
from posecue.clips.encoding import sums_of
from posecue.clips.examples import examples_of
from posecue.clips.machine import compare
from posecue.datasets import DataError, Dataset, LabelledVideo, Performance, read_dataset
from posecue.errors import ModelError, VideoError
from support.motions import MOTIONS, frames_of, pictures, write_classes, write_clip


@pytest.mark.parametrize("framework", ["fisher", "words"])
def test_a_saved_model_names_new_clips_also_under_a_pan(framework, clip_data, clip_cache, tmp_path):
    options = clips.Options(framework=framework, gaussians=16, words=32)
    model = clips.train(read_dataset(clip_data), options, clip_cache)
    model.save(tmp_path / "model.npz")
    loaded = clips.ClipModel.load(tmp_path / "model.npz")
    for label, motion in MOTIONS.items():
        frames = frames_of(pictures(7, motion, (1, 0)))
        verdict = clips.classify(loaded, frames)
        assert verdict == clips.classify(model, frames)
        assert verdict.label == label
        assert sum(verdict.scores.values()) == pytest.approx(1, abs=1e-3)


def test_training_repeats_itself(clip_data, clip_model_path, tmp_path):
    model = clips.train(read_dataset(clip_data), clips.Options(gaussians=16), tmp_path)
    model.save(tmp_path / "again.npz")
    assert (tmp_path / "again.npz").read_bytes() == clip_model_path.read_bytes()


@pytest.mark.parametrize("framework", ["fisher", "words"])
def test_clips_with_no_motion_are_told_apart_by_their_scenes(framework, tmp_path):
    def still(label, seed):
        return pictures(seed, count=5) if label == "busy" else [np.full((48, 64), 90, "B")] * 5

    for label in ("busy", "blank"):
        write_clip(tmp_path / "data" / label / "only.mp4", still(label, 0))
    options = clips.Options(framework=framework)
    model = clips.train(read_dataset(tmp_path / "data"), options, tmp_path / "cache")
    assert clips.classify(model, frames_of(still("blank", 1))).label == "blank"
    assert clips.classify(model, frames_of(still("busy", 0))).label == "busy"


def test_one_class_is_refused(tmp_path):
    with pytest.raises(DataError, match="two classes"):
        clips.train(read_dataset(write_classes(tmp_path, ["left"], [0])))


def test_each_span_is_a_clip(tmp_path):
    spans = (Performance("wave", (0.0, 1.0)), Performance("sit", (2.0, 3.0)))
    dataset = Dataset((LabelledVideo(tmp_path, spans), LabelledVideo(tmp_path)), {})
    found = [(own.label, own.video.extent) for own in examples_of(dataset)]
    assert found == [("wave", (0, 1)), ("sit", (2, 3)), ("none", None)]


def test_one_frame_is_refused(clip_model):
    with pytest.raises(VideoError, match="two frames"):
        clips.classify(clip_model, frames_of(pictures(0, count=1)))


def test_a_time_lapse_is_refused(clip_model):
    frames = [frames_of([own], start)[0] for start, own in enumerate(pictures(0, count=4))]
    with pytest.raises(VideoError, match="apart"):
        clips.classify(clip_model, frames)


def test_memory_does_not_grow_with_length(clip_model):
    there = pictures(0, (2, 0))

    def peak(count):
        frames = frames_of(list(islice(cycle(there + there[-2:0:-1]), count)))
        tracemalloc.start()
        clips.classify(clip_model, frames)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(240) < 1.2 * peak(60)


def test_fisher_sums_are_those_of_the_textbook(clip_model):
    batches = list(clip_model.describer().describe(frames_of(pictures(5, (2, 0), count=20))))
    mixture = clip_model.codebooks["hog"]
    points = mixture.projection(np.concatenate([rows["tubes"] for rows in batches])).T.astype(float)
    strays = (points[:, None] - mixture.means) / mixture.deviations
    logs = np.log(mixture.shares) - (0.5 * strays**2 + np.log(mixture.deviations)).sum(axis=2)
    posteriors = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))
    truth = posteriors.T @ np.column_stack([np.ones(len(points)), points, points**2])
    assert sums_of(clip_model.codebooks, batches)["hog"] == pytest.approx(truth, rel=1e-3, abs=0.05)


def test_the_distance_of_words_is_chi_squared():
    counts = np.random.default_rng(0).poisson(1.0, (5, 40)).astype(np.float32)
    truth = -0.5 * additive_chi2_kernel(counts)
    assert compare("words", counts, counts) == pytest.approx(truth, abs=1e-3)


def test_each_kind_of_model_says_what_it_is(clip_model_path, tmp_path):
    with pytest.raises(ModelError, match="it is a clip model"):
        Model.load(clip_model_path)
    Model.bundled().save(tmp_path / "detector.npz")
    with pytest.raises(ModelError, match="it is a detector's model"):
        clips.ClipModel.load(tmp_path / "detector.npz")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"version": 99}, "newer posecue"),
        ({"labels": ["a", "b"]}, "wrong shape"),
        ({"labels": ["a", "a", "b", "c"]}, "label twice"),
        ({"tracing": {"steps": 0}}, "steps"),
        ({"channels": {"smell": {"clusters": 1, "scale": 1}}}, "unknown channel"),
    ],
)
def test_a_model_that_does_not_add_up_is_refused(change, problem, clip_model_path, tmp_path):
    with zipfile.ZipFile(clip_model_path) as old, zipfile.ZipFile(tmp_path / "m.npz", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name, json.dumps(json.loads(content) | change) if "json" in name else content
            )
    with pytest.raises(ModelError, match=problem):
        clips.ClipModel.load(tmp_path / "m.npz")
