"""The parts of a COCO file that are read. Tools add keys of their own, which are passed over."""

from typing import Annotated

from msgspec import Meta, Struct

from posecue.datasets.names import LONGEST_LABEL
from posecue.datasets.schema import Side
from posecue.events import Box

Id = int | str
_Label = Annotated[str, Meta(max_length=LONGEST_LABEL)]


class Image(Struct):
    id: Id
    file_name: str
    width: Side | None = None
    height: Side | None = None


class Category(Struct):
    id: Id
    name: _Label
    keypoints: list[_Label] | None = None


class Annotation(Struct):
    image_id: Id
    category_id: Id
    bbox: Box | None = None  # x, y, width, height
    keypoints: list[float] | None = None
    iscrowd: bool | int = False
    track_id: Id | None = None
    action: str | None = None
    attributes: dict[str, object] = {}

    def box(self) -> Box | None:
        if not self.bbox or not any(self.bbox):
            return None
        x, y, width, height = self.bbox
        return x, y, x + width, y + height


class Document(Struct):
    images: list[Image]
    categories: list[Category]
    annotations: list[object]  # typed one by one
