"""Markdown tables whose rows appear as they are measured."""

_VIDEO_IOUS = (0.2, 0.5)
VIDEO_MAP_COLUMNS = tuple(f"Video mAP, IoU {iou}" for iou in _VIDEO_IOUS)


def print_header(caption: str, *columns: str) -> None:
    print(f"{caption}\n")
    print_row(*columns)
    print("|---" * len(columns) + "|", flush=True)


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def video_map_cells(video_map: dict[float, float | None] | None) -> list[str]:
    return [percent((video_map or {}).get(iou)) for iou in _VIDEO_IOUS]


def seconds_cell(seconds: float) -> str:
    return f"{seconds:.0f}"
