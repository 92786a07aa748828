import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import posecue


@pytest.mark.parametrize("name", posecue.__all__)
def test_every_export_can_be_imported(name):
    assert getattr(posecue, name)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="Detecter"):
        posecue.Detecter  # noqa: B018


def test_the_version_is_that_of_the_package():
    pyproject = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    assert posecue.__version__ == pyproject["project"]["version"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("posecue.cli", {"numpy", "av", "cv2", "zmq", "rich", "msgspec"}),
        ("posecue.cli.clips_classify_run", {"sklearn", "posecue.training"}),
        ("posecue.messaging", {"numpy", "av", "cv2"}),
        ("posecue.cli.scan_run, posecue.cli.live_run", {"cv2", "sklearn", "posecue.training"}),
    ],
)
def test_slow_libraries_are_imported_only_where_used(module, unwanted):
    program = f"import sys, {module}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert unwanted.isdisjoint(imported)
