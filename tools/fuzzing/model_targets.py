"""A model must be refused with a ModelError, or work on a few frames of someone waving."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from fuzzing.choices import Choices
from fuzzing.edits import array_edit, edit_bytes, edit_json
from posecue import Detector, Model, clips
from posecue.arrays import Floats
from posecue.errors import ModelError
from posecue.model.archive import CLIP_KIND, Archive
from posecue.model.model import BUNDLED_PATH
from posecue.synthetic import scripted_scene
from posecue.video import Frame
from posecue.video.frame import GreyPicture

_MOST_VALUES = 16 << 20  # in one file


class _ModelTarget:
    """Subclasses give valid headers, any arrays to go with them, and the loader."""

    headers: list[dict[str, Any]]
    arrays: dict[str, Floats]

    def __init__(self, folder: Path) -> None:
        self._file = folder / "model.npz"
        scene = scripted_scene(["wave_both"], 2.0)
        self.frames = [(time, scene.frame(time)) for time in np.arange(5, 14) / 8]
        for header in self.headers:  # Edits of a model that is refused would test little.
            text = json.dumps(header).encode()
            self._file.write_bytes(_zipped(text, _members(self._fitting_arrays(text))))
            self.exercise(self.load(self._file))

    def load(self, path: Path) -> Any:
        raise NotImplementedError

    def exercise(self, model: Any) -> None:
        raise NotImplementedError

    def write(self, choices: Choices) -> None:
        header = deepcopy(choices.of(self.headers))
        layer = choices.of(["header"] * 3 + ["arrays"] * 3 + ["both"] * 2 + ["member", "zip"])
        for _ in choices.edits() if layer in ("header", "both") else ():
            edit_json(header, choices)
        text = json.dumps(header).encode()
        arrays = self._fitting_arrays(text)
        for _ in choices.edits() if layer in ("arrays", "both") and arrays else ():
            # Of every action or channel, as only some of them bear on these frames.
            ending = "/" + choices.of(sorted({name.rpartition("/")[2] for name in arrays}))
            edit = array_edit(choices)
            with np.errstate(all="ignore"):
                for name, own in arrays.items():
                    if name.endswith(ending) and own.dtype.kind == "f":
                        arrays[name] = edit(own.astype(np.float32))
        members = _members(arrays)
        if layer == "member" and choices.one_in(4):
            text = edit_bytes(text, choices)
        elif layer == "member":
            members[name] = edit_bytes(members[name := choices.of(list(members))], choices)
        content = _zipped(text, members)
        for _ in choices.edits() if layer == "zip" else ():
            content = edit_bytes(content, choices)
        self._file.write_bytes(content)

    def use(self) -> None:
        try:
            model = self.load(self._file)
        except ModelError as error:
            assert str(error).startswith(str(self._file)) and str(error).isprintable()
            return
        self.exercise(model)

    def _fitting_arrays(self, header: bytes) -> dict[str, Floats]:
        """Those that the loader asks for, so that an edited size gets past its check of shapes."""
        fitting: dict[str, Floats] = {}

        def supply(_: Archive, prefix: str, layout: Mapping[str, Any]) -> dict[str, Floats]:
            for name, axes in layout.items():
                if sum(own.size for own in fitting.values()) + math.prod(axes) > _MOST_VALUES:
                    raise ModelError("too large to make")
                own = self.arrays.get(f"{prefix}/{name}", np.linspace(0.01, 0.1, 7, dtype="f"))
                fitting[f"{prefix}/{name}"] = own if own.shape == axes else np.resize(own, axes)
            return {name: fitting[f"{prefix}/{name}"] for name in layout}

        self._file.write_bytes(_zipped(header, {}))
        # Whatever goes wrong here goes wrong again when the file is used.
        with patch.object(Archive, "arrays", supply), suppress(Exception):
            self.load(self._file)
        return fitting


class DetectorModelTarget(_ModelTarget):
    def __init__(self, folder: Path) -> None:
        with np.load(BUNDLED_PATH) as file:
            self.arrays = {name: file[name] for name in file if name != "header.json"}
            whole = json.loads(file["header.json"])
        first, second = whole["actions"][:2]
        unjudged = {"is_unknown_to_judge": True, "threshold": 2.0, "has_scene_map": True}
        taught = {"is_unknown_to_judge": True, "examples": 2, "counterexamples": 1}
        self.headers = [
            whole | {"actions": [first, second]},
            whole | {"actions": [first | unjudged, second | unjudged], "has_judge": False},
            whole | {"actions": [first | taught, second | unjudged], "rivals": 2},
        ]
        super().__init__(folder)

    def load(self, path: Path) -> Model:
        return Model.load(path)

    def exercise(self, model: Model) -> None:
        detector = Detector(model)
        events = [event for time, frame in self.frames for event in detector.process(frame, time)]
        for event in events + detector.finish():
            x0, y0, x1, y1 = event.box
            assert 0 <= x0 <= x1 <= 1 and 0 <= y0 <= y1 <= 1 and 0 <= event.score <= 1


class ClipModelTarget(_ModelTarget):
    def __init__(self, folder: Path) -> None:
        self.arrays = {}
        tracing = {"steps": 2, "fewest_steps": 1, "scales": 2, "spacing": 6, "alpha": 1}
        header = {
            "kind": CLIP_KIND,
            "version": 1,
            "labels": ["wave", "none"],
            "seconds": 2.0,
            "tracing": tracing | {"most_tubes": 256, "most_scene_points": 96},
            "channels": {own: {"clusters": 3, "scale": 1} for own in ("shape", "hof", "camera")},
            "references": 2,
        }
        self.headers = [header | {"framework": own} for own in ("fisher", "words")]
        super().__init__(folder)

    def load(self, path: Path) -> clips.ClipModel:
        return clips.ClipModel.load(path)

    def exercise(self, model: clips.ClipModel) -> None:
        frames = [Frame(time, GreyPicture(frame)) for time, frame in self.frames[:4]]
        assert math.isclose(sum(clips.classify(model, frames).scores.values()), 1, abs_tol=0.01)


def _members(arrays: Mapping[str, Floats]) -> dict[str, bytes]:
    streams = {name: io.BytesIO() for name in arrays}
    for name, stream in streams.items():
        np.save(stream, arrays[name])
    return {f"{name}.npy": stream.getvalue() for name, stream in streams.items()}


def _zipped(header: bytes, members: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        file.writestr("header.json", header, zipfile.ZIP_DEFLATED)
        for name, content in members.items():
            file.writestr(name, content)
    return stream.getvalue()
