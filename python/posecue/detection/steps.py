"""The half of detection that needs pixels: frames to steps, before any threshold is applied."""

from dataclasses import dataclass

from posecue import _core
from posecue.arrays import Bytes, Floats
from posecue.detection.clock import follows, is_due
from posecue.detection.lighting import Lighting
from posecue.detection.links import SNIPPET_SECONDS
from posecue.detection.sight import Observer, Sight
from posecue.model import Model


@dataclass(frozen=True, slots=True)
class Step:
    """What came of one frame."""

    time: float
    size: tuple[int, int]  # the working size
    starts_afresh: bool  # no action goes on from the step before
    sight: Sight | None  # none until there are frames enough for a snippet


class Stepper:
    """Looks at one video's frames, in order."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._observer: Observer | None = None
        self._frame_shape: tuple[int, ...] = ()
        self._size = (0, 0)
        self._snippet: _core.Snippet | None = None
        self._time: float | None = None
        self._lighting = Lighting()

    @property
    def stages(self) -> dict[str, tuple[float, int]]:
        return self._snippet.stages() if self._snippet else {}

    @property
    def camera_shift(self) -> tuple[float, float]:
        return self._snippet.camera_shift() if self._snippet else (0, 0)

    def picture_and_flow(self) -> tuple[Bytes, Floats]:
        if self._snippet is None:
            raise ValueError("no frame has been given yet")
        return self._snippet.picture(), self._snippet.flow(used_only=True)

    def wants(self, time: float) -> bool:
        return is_due(time, self._time)

    def step(self, frame: Bytes, time: float) -> Step:
        """Takes a frame that it wants."""
        is_relit = self._lighting.switches(frame)
        if self._snippet is None or frame.shape[:2] != self._frame_shape:
            self.forget()
            geometry = self._model.geometry
            self._frame_shape = frame.shape[:2]
            self._size = geometry.working_size(frame.shape[1], frame.shape[0])
            self._snippet = geometry.snippet(
                self._size, keeps_history=self._model.is_judged, steadies=self._model.steadies
            )
        elif is_relit or not follows(time, self._time):
            self.forget()
        starts_afresh = self._time is None
        seconds = SNIPPET_SECONDS if self._time is None else time - self._time
        self._time = time
        self._snippet.push(frame[..., 0] if frame.shape[2:] == (1,) else frame, seconds)
        if not self._snippet.is_complete:
            return Step(time, self._size, starts_afresh, None)
        self._observer = self._observer or Observer(self._model, self._snippet, self._size)
        return Step(time, self._size, starts_afresh, self._observer.see(time, seconds))

    def forget(self) -> None:
        """Makes the next step start afresh."""
        self._time = self._observer = None
        if self._snippet is not None:
            self._snippet.reset()
