"""The layout of posecue.json."""

from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

from posecue.datasets.drafts import Point
from posecue.datasets.names import tidy
from posecue.events import Box

FILE_NAME = "posecue.json"

Side = Annotated[int, Meta(gt=0, le=1 << 16)]
Video = TypeVar("Video")


class _Entry(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class KeyframeEntry(_Entry):
    frame: int | None = None
    time: float | None = None
    box: Box | None = None
    joints: dict[str, Point | None] = {}
    objects: dict[str, Box] = {}


class PerformanceEntry(_Entry):
    action: str
    frames: tuple[int, int] | None = None
    seconds: tuple[float, float] | None = None
    keyframes: list[KeyframeEntry] = []


class VideoEntry(_Entry):
    path: Annotated[str, Meta(pattern=r"\A[^\x00]+\Z")]
    person: str | int | None = None
    size: tuple[Side, Side] | None = None
    frames: tuple[int, int] | None = None
    seconds: tuple[float, float] | None = None
    performances: list[PerformanceEntry] = []


class ActionEntry(_Entry):
    repeats: bool | None = None
    mirror: bool | None = None


class Settings(_Entry):
    actions: dict[str, ActionEntry] = {}
    objects: list[str] = []
    weak_objects: list[str] = []
    one_camera: bool = False
    first_frame: Literal[0, 1] | None = None  # in the names of a COCO file's images

    def object_names(self) -> set[str]:
        return {tidy(name) for name in (*self.objects, *self.weak_objects)}


class Manifest(Settings, Generic[Video]):
    """Without videos, it holds the settings of the folders or exports beside it."""

    videos: list[Video] | None = None
