"""Turns a config into cameras that are ready to run, finding what is wrong before any does."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from posecue.errors import PosecueError, UsageError, misspelt
from posecue.model import Model
from posecue.monitoring.areas import Area
from posecue.monitoring.config import CameraConfig, Config
from posecue.monitoring.config_file import ConfigError, key_of
from posecue.monitoring.rules import Rules
from posecue.video.paths import path_exists
from posecue.video.sources import Source, source_of
from posecue.video.tape import Tape

if TYPE_CHECKING:
    from posecue.clips import ClipModel
    from posecue.clips.live import Labeller

LONGEST_NAME = 200

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """One camera."""

    source: Source
    model: Model
    model_path: Path | None = None  # none for the bundled model
    thresholds: dict[str, float] = field(default_factory=dict)
    rules: Rules = field(default_factory=Rules)
    snapshots: bool = False
    tape: Tape | None = None
    clip_model: "ClipModel | None" = None
    clip_window: float | None = None

    def with_model(self, model: Model, path: Path, *wanted: str) -> "Plan":
        """After a lesson. `wanted` are further actions to tell of."""
        actions = self.rules.actions
        return replace(
            self,
            model=model.at_size(self.model.geometry.short_side),
            model_path=path,
            thresholds={
                a: score for a, score in self.thresholds.items() if a in model.action_names
            },
            rules=replace(self.rules, actions=None if actions is None else actions | set(wanted)),
        )

    def labeller(self) -> "Labeller | None":
        if self.clip_model is None:
            return None
        from posecue.clips.live import Labeller

        return Labeller(self.clip_model, self.source.name, self.clip_window)

    @property
    def has_evidence(self) -> bool:
        return self.snapshots or self.tape is not None

    @property
    def actions(self) -> list[str]:
        wanted = self.rules.actions
        labels = self.clip_model.actions if self.clip_model else []
        names = dict.fromkeys([*self.model.action_names, *labels])
        return [name for name in names if wanted is None or name in wanted]


def plans_of(config: Config, path: Path) -> list[Plan]:
    """Raises ConfigError, which names the config's file."""
    planner, plans, problems = _Planner(config), [], []
    for name, camera in config.cameras.items():
        try:
            plans.append(planner.plan(name, camera))
        except PosecueError as error:
            problems.append(str(error))
    if problems:
        raise ConfigError(path, *problems)
    return plans


class _Planner:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._model = cache(Model.named)
        self._clip_model = cache(_clip_model)

    def plan(self, name: str, camera: CameraConfig) -> Plan:
        place, path = key_of("cameras", name), camera.model or self._config.model
        with _naming(place):
            _check_name(name)
            model = self._model(path, camera.size or self._config.size)
        with _naming(f"{place}.clip_model"):
            clip_model = self._clip_model(camera.clip_model) if camera.clip_model else None
        if camera.clip_window and not clip_model:
            raise UsageError(f"{place}.clip_window: it needs a `clip_model`")
        with _naming(f"{place}.actions"):
            labels = clip_model.actions if clip_model else []
            model.check_names([name for name in camera.actions or () if name not in labels])
        with _naming(f"{place}.thresholds"):
            model.with_thresholds(camera.thresholds)
        _note_low_thresholds(name, model, camera.thresholds)
        tape = Tape(self._config.evidence.pre_roll_seconds) if camera.clips else None
        with _naming(f"{place}.source"):
            source = _source(name, camera, tape)
        return Plan(
            source,
            model,
            path,
            camera.thresholds,
            _rules(camera, place),
            camera.snapshots,
            tape,
            clip_model,
            camera.clip_window,
        )


def _clip_model(path: Path) -> "ClipModel":
    from posecue.clips import ClipModel  # It needs OpenCV, which detection does not.

    return ClipModel.load(path)


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > LONGEST_NAME:
        raise UsageError(f"a camera's name has 1 to {LONGEST_NAME} characters")
    if re.search(r"://|:.*@", name):
        raise UsageError("a camera's name is shown everywhere, so its URL goes under `source`")


def _source(name: str, camera: CameraConfig, tape: Tape | None) -> Source:
    if camera.password is not None and camera.user is None:
        raise UsageError("a `password` needs a `user`")
    target = str(camera.source)
    login = None if camera.user is None else (camera.user, camera.password or "")
    source = source_of(target, name, transport=camera.transport, login=login, tape=tape)
    if Path(target).is_absolute() and not path_exists(target):
        # Not quoted: it may be an address that lacks its scheme.
        raise UsageError("no such file; a camera's address begins with rtsp:// or http://")
    return source


def _rules(camera: CameraConfig, place: str) -> Rules:
    zones = {}
    for name, corners in camera.zones.items():
        with _naming(key_of(f"{place}.zones", name)):
            zones[name] = Area(corners)
    for name in camera.only_in:
        if name not in zones:
            problem = f"no zone {misspelt(name, zones)}" if zones else "the camera has no zones"
            raise UsageError(f"{place}.only_in: {problem}")
    with _naming(f"{place}.ignore"):
        ignored = tuple(map(Area, camera.ignore))
    actions = None if camera.actions is None else frozenset(camera.actions)
    return Rules(actions, zones, frozenset(camera.only_in), ignored)


def _note_low_thresholds(camera: str, model: Model, thresholds: dict[str, float]) -> None:
    for action in model.actions:
        if thresholds.get(action.name, 1) < (own := round(action.score(action.threshold), 2)):
            message = "%s: the threshold of %s is under the model's %.2f; expect more false events"
            _log.warning(message, camera, action.name, own)


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except PosecueError as error:
        raise UsageError(f"{place}: {error}") from None
