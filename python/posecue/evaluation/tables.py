"""A report in words and figures, which the terminal and the HTML page both show."""

from dataclasses import dataclass

from posecue.evaluation.precision import IOU_THRESHOLDS
from posecue.evaluation.report import Confusion, PrecisionRecall, Report
from posecue.evaluation.snippets import FALSE_PER_IMAGE

UNSUPPORTED = "n/a"


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


def overall_table(report: Report) -> Table:
    rows = [
        ["accuracy", percent(report.accuracy)],
        ["accuracy without linking", percent(report.snippet_accuracy)],
        ["cuboid mAP", percent(report.cuboid_map)],
        *([f"video mAP at IoU {iou}", percent(ap)] for iou, ap in report.video_map.items()),
        ["parts correct (PCP)", percent(report.pcp)],
        *([f"  {part}", percent(pcp)] for part, pcp in report.pcp_by_part.items()),
        ["false events an hour", _rate(report.false_per_hour)],
    ]
    title = f"Clips: {len(report.clips)}, lasting {report.seconds / 60:.1f} min"
    return Table(title, ["measure", "result"], rows)


def action_table(report: Report) -> Table:
    header = ["action", "clips", "accuracy", "cuboid AP"]
    header += [f"AP at IoU {iou}" for iou in IOU_THRESHOLDS]
    header += ["snippet recall", "PCP", "false an hour"]
    rows = [
        [
            name,
            str(action.clips),
            percent(action.accuracy),
            *map(_ap, (action.cuboid, *action.video.values())),
            percent(action.snippets.recall if action.snippets else None),
            percent(action.pcp),
            _rate(action.false_per_hour),
        ]
        for name, action in report.actions.items()
    ]
    return Table("By action", header, rows)


def confusion_table(confusion: Confusion) -> Table:
    """A line for each true class, as a full matrix of many classes fits no terminal."""
    rows = []
    for truth, answers in confusion.items():
        mistakes = sorted(answers.items(), key=lambda answer: -answer[1])
        told = ", ".join(f"{name} ({n})" for name, n in mistakes if n and name != truth)
        rows.append([truth, str(sum(answers.values())), str(answers[truth]), told])
    return Table("Confusion", ["true class", "clips", "right", "taken for"], rows)


def notes(report: Report) -> list[str]:
    lines = missed_notes(report.only_in_data)
    if report.only_in_model:
        lines.append(
            f"Not in the data: {', '.join(report.only_in_model)}. "
            "These can be a clip's answer, but do not count as false events."
        )
    if any(action.snippets for action in report.actions.values()):
        lines.append(f"Snippet recall is at {FALSE_PER_IMAGE} false positives an image.")
    if report.pcp_coverage is not None:
        share = percent(report.pcp_coverage)
        lines.append(f"PCP is over the {share} of keyframes in which the actor was found.")
    if any(UNSUPPORTED in row[1:] for row in action_table(report).rows):
        lines.append(
            f"{UNSUPPORTED}: cannot be measured. AP and snippet recall need boxes, PCP needs "
            "joints and body parts, and false events need spans or clips without the action."
        )
    if report.failures:
        lines.append(f"Unreadable videos left out: {len(report.failures)}.")
    return lines


def missed_notes(classes: list[str]) -> list[str]:
    return [f"Not in the model, so always missed: {', '.join(classes)}."] if classes else []


def percent(share: float | None) -> str:
    return UNSUPPORTED if share is None else f"{share:.1%}"


def _ap(curve: PrecisionRecall | None) -> str:
    return percent(curve.ap if curve else None)


def _rate(events: float | None) -> str:
    return UNSUPPORTED if events is None else f"{events:.1f}"
