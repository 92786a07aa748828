"""A user's model file, and the folders of clips beside it from which it was taught."""

import fcntl
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_data_path

from posecue.datasets.names import folded, means_no_action, tidy
from posecue.errors import ModelError, PosecueError, UsageError, cause_of
from posecue.events import new_event_id
from posecue.model import Model
from posecue.model.model import BUNDLED_PATH
from posecue.names import printable_path
from posecue.redaction import hide_secrets
from posecue.video.paths import find_videos, path_exists


class Workbook:
    """The file need not exist: it then begins as the bundled model."""

    def __init__(self, path: Path | None = None) -> None:
        # Through a link, it is the file itself that is changed.
        self.path = Path(os.path.realpath(path or user_data_path("posecue") / "taught.npz"))
        self._is_named = path is not None
        self.name = hide_secrets(printable_path(self.path))
        self.clips_folder = self.path.parent / f"{self.path.stem}-clips"

    def check_exists(self) -> None:
        """Where no lesson is given, a name that was typed and is missing is a slip."""
        if self._is_named and not path_exists(self.path):
            raise ModelError(f"{self.name}: no such model file")

    def model(self) -> Model:
        return Model.load(self.path) if path_exists(self.path) else Model.bundled()

    def check_new_name(self, name: str) -> str:
        """The name, tidied. It may be one that was taught before, to which clips are then added."""
        name = tidy(name)
        if not re.fullmatch(r"\w([\w -]{0,38}\w)?", name) or means_no_action(name):
            raise UsageError(
                "an action's name has up to 40 letters, digits, spaces, _ or -, and is not `none`"
            )
        for action in self.model().actions:
            if folded(action.name) == folded(name):
                if not action.likeness:
                    raise UsageError(f"the model already knows {action.name}; choose another name")
                return action.name
        return name

    def clips(self, action: str) -> list[Path]:
        """Only folders that are there count, so no action's name can lead elsewhere."""
        folders = (f for f in self.clips_folder.glob("*") if f.is_dir() and tidy(f.name) == action)
        return [Path(video) for folder in folders for video in find_videos(folder, lambda _: None)]

    def new_clip(self, action: str) -> Path:
        """A free path for one, in a folder that exists."""
        (folder := self.clips_folder / action).mkdir(0o700, parents=True, exist_ok=True)
        return folder / f"{time.strftime('%Y%m%d-%H%M%S')}-{new_event_id()[-6:].lower()}.mp4"

    def commit(self, model: Model, clips: Mapping[str, Iterable[Path]]) -> None:
        """Moves each action's new clips into its folder and saves the model, or does neither."""
        with ExitStack() as undoing:
            for action, own in clips.items():
                for clip in own:
                    undoing.callback(clip.rename(self.new_clip(action)).unlink)
            model.save(self.path)
            undoing.pop_all()

    def remove(self, name: str) -> Model:
        """Its clips stay."""
        self.check_exists()
        with self.opened():
            (model := self.model()).check_names([name := tidy(name)])
            if len(model.actions) == 1:
                raise UsageError(f"{name} is the model's only action; delete the file instead")
            model = replace(model, actions=tuple(a for a in model.actions if a.name != name))
            model.save(self.path)
        return model

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """Keeps other changes out meanwhile, and gives a scratch folder beside the clips."""
        if self.path == BUNDLED_PATH.resolve():
            raise UsageError("the bundled model is not changed; name a file of your own")
        if self._is_named and not path_exists(self.path.parent):
            raise UsageError(f"{self.name}: no such folder")
        for path in (self.path, self.path.parent, self.clips_folder, *self.clips_folder.glob("*/")):
            if path_exists(path) and not os.access(path, os.W_OK):
                raise PosecueError(f"{printable_path(path)} cannot be written to")
        try:
            with ExitStack() as stack:
                self.clips_folder.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.clips_folder.mkdir(0o700, exist_ok=True)
                stack.callback(os.close, lock := os.open(self.clips_folder, os.O_RDONLY))
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                stack.callback(_remove_if_empty, self.clips_folder)
                for left_by_a_crash in self.clips_folder.glob(".scratch-*"):
                    shutil.rmtree(left_by_a_crash)
                yield Path(
                    stack.enter_context(TemporaryDirectory("", ".scratch-", self.clips_folder))
                )
        except BlockingIOError:
            raise PosecueError(f"{self.name} is being changed by another lesson") from None
        except OSError as error:
            raise PosecueError(f"{self.name}: cannot keep its clips: {cause_of(error)}") from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
