import pytest

from posecue import clips
from posecue.datasets import read_dataset
from support.motions import MOTIONS, write_classes


@pytest.fixture(scope="session")
def clip_data(tmp_path_factory):
    return write_classes(tmp_path_factory.mktemp("classes"), MOTIONS, range(3))


@pytest.fixture(scope="session")
def clip_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("descriptors")


@pytest.fixture(scope="session")
def clip_model(clip_data, clip_cache):
    return clips.train(read_dataset(clip_data), clips.Options(gaussians=16), clip_cache)


@pytest.fixture(scope="session")
def clip_model_path(clip_model, tmp_path_factory):
    clip_model.save(path := tmp_path_factory.mktemp("model") / "motions.npz")
    return path
