import shutil

import pytest

from support.cluster import DaskCluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """For tests that leave it whole."""
    with DaskCluster(tmp_path_factory.mktemp("dask")) as cluster:
        yield cluster


@pytest.fixture
def own_cluster(tmp_path_factory):
    """It starts with no workers."""
    with DaskCluster(tmp_path_factory.mktemp("dask"), workers=0) as cluster:
        yield cluster


@pytest.fixture
def archive(waving_video, tmp_path):
    (folder := tmp_path / "archive").mkdir()
    for number in range(16):
        shutil.copy(waving_video, folder / f"{number:02}.mp4")
    return folder
