"""A frame flows one way: video, the core, detection, events, outputs."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1] / "python" / "posecue"
PACKAGES = {path.parent.name for path in ROOT.glob("*/__init__.py*")}

# The packages that each part may import. The others sit on top of all these.
BELOW = {
    **dict.fromkeys(("arrays", "errors", "events", "names", "replay", "skeleton"), ()),
    "video": (),
    "model": ("_core",),
    "detection": ("_core", "model"),
    "pipeline": ("video", "model", "detection"),
    "execution": ("model",),
    "scanning": ("video", "model", "detection", "pipeline", "execution"),
    "log": (),
    "messaging": ("log",),
    "drawing": ("video",),
    "rendering": ("video", "drawing"),
    "monitoring": (
        *("video", "model", "detection", "pipeline", "execution"),
        *("log", "messaging", "drawing", "clips"),
    ),
    "synthetic": ("_core",),
}
LAYERED = PACKAGES | {"pipeline", "drawing", "rendering"}


def imported_by(part):
    """The parts of posecue that its files import, also inside functions."""
    names = []
    for path in (ROOT / part).rglob("*.py") if part in PACKAGES else [ROOT / f"{part}.py"]:
        package = ".".join(path.parent.relative_to(ROOT.parent).parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                names += [f"{module}.{alias.name}" for alias in node.names]
    return {name.split(".")[1] for name in names if name.startswith("posecue.")} - {part}


@pytest.mark.parametrize("part", BELOW)
def test_a_part_imports_only_those_below_it(part):
    assert imported_by(part) & LAYERED <= set(BELOW[part])


def test_no_package_imports_the_command_line():
    assert [package for package in PACKAGES if "cli" in imported_by(package)] == []


def test_detecting_loads_no_slow_library():
    program = (
        "import sys, numpy, posecue, posecue.scanning\n"
        "detector = posecue.Detector()\n"
        "for n in range(4): detector.process(numpy.zeros((24, 32, 3), 'uint8'), n / 10)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"scipy", "sklearn", "cv2", "matplotlib", "zmq", "distributed"}.isdisjoint(loaded)
