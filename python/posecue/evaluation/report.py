"""The result of an evaluation. A measure that the labels cannot support is None."""

import msgspec

Confusion = dict[str, dict[str, int]]
"""Clips, by true and then by predicted class."""


class PrecisionRecall(msgspec.Struct, frozen=True):
    ap: float
    points: list[tuple[float, float]]  # recall and precision, as the score falls


class SnippetRecall(msgspec.Struct, frozen=True):
    recall: float  # at one false positive in ten images
    points: list[tuple[float, float]]  # false positives an image and recall, as the score falls


class ActionReport(msgspec.Struct, frozen=True, kw_only=True):
    clips: int
    accuracy: float | None
    cuboid: PrecisionRecall | None
    video: dict[float, PrecisionRecall | None]  # by IoU threshold
    snippets: SnippetRecall | None
    pcp: float | None
    false_events: int
    false_per_hour: float | None


class Answer(msgspec.Struct, frozen=True):
    video: str
    truth: str
    predicted: str


class ClipReport(Answer, frozen=True):
    predicted_by_snippets: str


class Report(msgspec.Struct, frozen=True, kw_only=True):
    seconds: float  # of the video that was measured
    accuracy: float | None
    snippet_accuracy: float | None
    cuboid_map: float | None
    video_map: dict[float, float | None]  # by IoU threshold
    pcp: float | None
    pcp_by_part: dict[str, float]
    pcp_coverage: float | None  # the share of keyframes with joints in which the actor was found
    false_per_hour: float | None
    confusion: Confusion
    actions: dict[str, ActionReport]  # the data set's
    only_in_model: list[str]
    only_in_data: list[str]
    clips: list[ClipReport]
    failures: list[str]  # a line for each video that was left out as unreadable
