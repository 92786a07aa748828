"""Runs lessons beside a watch, one at a time, and gives its cameras the changed model."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from posecue.errors import PosecueError, UsageError
from posecue.model import Model
from posecue.monitoring.camera import Camera
from posecue.teaching.requests import Request, Step
from posecue.teaching.session import Session
from posecue.teaching.workbook import Workbook

_FAREWELL_SECONDS = 1.0


class Teacher:
    def __init__(self, cameras: Sequence[Camera], tell: Callable[[Camera, Step], None]) -> None:
        self._tell = tell
        self._as_configured = {camera: camera.plan for camera in cameras}
        self._lock = threading.Lock()
        self._session: Session | None = None
        self._thread = threading.Thread()

    def begin(self, camera: Camera, request: Request) -> None:
        """Goes on in the background, and at last tells of a step that is done or failed."""
        workbook = Workbook(camera.plan.model_path)
        with self._lock:
            if self._session:
                raise UsageError("a lesson is under way; wait for it, or cancel it")
            request = replace(request, name=workbook.check_new_name(request.name))
            self._session = Session(request, workbook, camera, partial(self._tell, camera))
            # A daemon, so that stopping need not wait for a round of training to end.
            self._thread = threading.Thread(
                target=self._run, args=[self._session, camera, workbook], daemon=True
            )
            self._thread.start()

    def cancel(self) -> None:
        if session := self._session:
            session.cancel()

    def close(self) -> None:
        self.cancel()
        if self._thread.is_alive():
            self._thread.join(_FAREWELL_SECONDS)

    def remove(self, camera: Camera, action: str) -> None:
        workbook = Workbook(camera.plan.model_path)
        for plan in self._as_configured.values():
            names = {*(plan.rules.actions or ()), *plan.thresholds}
            if action in names and Workbook(plan.model_path).path == workbook.path:
                raise UsageError(f"the config file names {action}; take it out there first")
        self._hand_out(workbook.remove(action), camera, workbook.path)

    def _run(self, session: Session, camera: Camera, workbook: Workbook) -> None:
        last = Step("failed", "the lesson failed unexpectedly")
        try:
            outcome = session.run()
            self._hand_out(outcome.model, camera, workbook.path, outcome.action)
            last = Step("done", f"{outcome}{self._advice(camera, outcome.action, workbook)}", 1)
        except PosecueError as error:
            last = Step("failed", str(error))
        finally:
            self._session = None
            self._tell(camera, last)

    def _advice(self, camera: Camera, action: str, workbook: Workbook) -> str:
        plan, steps = self._as_configured[camera], []
        if plan.model_path is None:
            steps.append(f"start with --model {workbook.name}")
        if plan.rules.actions is not None and action not in plan.rules.actions:
            steps.append("add it to the camera's `actions`")
        return f". To detect it next time too, {' and '.join(steps)}" if steps else ""

    def _hand_out(self, model: Model, camera: Camera, path: Path, *new: str) -> None:
        """To the camera that was taught, and to others that were started with the same file."""
        for each in self._as_configured:
            own = each.plan.model_path
            if each is camera or (own and Workbook(own).path == path):
                each.plan = each.plan.with_model(model, path, *(new if each is camera else ()))
