"""A data set as clips with one label each."""

from dataclasses import dataclass

from posecue.datasets import Dataset, LabelledVideo
from posecue.defaults import NO_ACTION


@dataclass(frozen=True)
class Example:
    video: LabelledVideo  # its extent is the clip
    label: str


def examples_of(dataset: Dataset) -> list[Example]:
    """A clip for each performance, over its span if it has one; `none` for a video with none."""
    examples = []
    for video in dataset.videos:
        stretches = [(own.span or video.extent, own.action) for own in video.performances]
        for extent, label in dict.fromkeys(stretches or [(video.extent, NO_ACTION)]):
            examples.append(Example(LabelledVideo(video.path, extent=extent), label))
    return examples
