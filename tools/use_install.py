"""Uses the installed posecue as a newcomer would, with nothing but its own dependencies."""

import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import posecue
from posecue.synthetic import scripted_scene
from posecue.video.writing import write_video

_DATA = ("py.typed", "_core/__init__.pyi", "model/bundled.npz", "web/static/index.html")
_EXTRAS = {"paho", "distributed"}


def check_contents() -> None:
    assert Path(posecue.__file__).is_relative_to(sys.prefix), posecue.__file__
    for name in _DATA:
        assert files(posecue).joinpath(name).is_file(), name
    for module in pkgutil.walk_packages(posecue.__path__, "posecue."):
        try:
            if module.name != "posecue.__main__":
                import_module(module.name)
        except ModuleNotFoundError as error:
            if error.name not in _EXTRAS:
                raise


def check_detection(folder: Path) -> None:
    scene, video = scripted_scene(["wave_both"], seconds=3.0), folder / "waving.mp4"
    write_video(video, ((time, np.dstack([scene.frame(time)] * 3)) for time in np.arange(45) / 15))
    command = [Path(sys.executable).with_name("posecue"), "scan", "--json", video]
    actions = [json.loads(line)["action"] for line in subprocess.check_output(command).splitlines()]
    assert actions == ["wave_both"], actions


if __name__ == "__main__":
    check_contents()
    with TemporaryDirectory() as folder:
        check_detection(Path(folder))
