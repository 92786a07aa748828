"""Rebuilds the bundled model from the `train` clips and rendered figures."""

import argparse
import sys
import time
import zlib
from pathlib import Path

from posecue.datasets import ActionTraits
from posecue.model.model import BUNDLED_PATH
from posecue.training.actors import Actor
from posecue.training.clips import Clip
from posecue.training.learning import Lesson, learn
from posecue.training.options import Options

from .filmed import Row, filmed_clips, training_rows
from .mocap import ACTIONS
from .rendered import render_corpus

_OPTIONS = Options(
    poses_by_action={"wave": 5, "wave_both": 4, "clap": 4, "box": 6, "walk": 8, "run": 5},
    passes=2.0,
)
_RENDERED, _RENDERED_HELD_OUT = 5000, 400
# Real performers are few beside the rendered ones, so their clips are visited more often.
_REAL_VISITS = 3
_HELD_OUT_PEOPLE = {"utd4", "ido", "kth14", "kth21", "kth23"}


def _is_held_out(row: Row) -> bool:
    """Named people go whole; of clips that name no one person, every fifth."""
    if row["person"] in (None, "teamA"):
        return zlib.crc32(row["video"].encode()) % 5 == 0
    return row["person"] in _HELD_OUT_PEOPLE


def _lesson(data: Path, cache: Path) -> Lesson:
    rendered = [
        Clip(
            c.name,
            c.frames,
            c.times,
            Actor.from_joints(c.joints),
            c.action,
            c.active,
            c.absent,
            alone=True,
        )
        for c in render_corpus(data, cache / "rendered", _RENDERED, _OPTIONS.seed)
    ]
    clips, held_out = rendered[:-_RENDERED_HELD_OUT], rendered[-_RENDERED_HELD_OUT:]
    rows = training_rows(data)
    for row, clip in zip(
        rows, filmed_clips(data, rows, cache / "filmed", _OPTIONS.geometry), strict=True
    ):
        if _is_held_out(row):
            held_out.append(clip)
        else:
            clips += [clip] * (_REAL_VISITS if clip.alone or clip.keyframes.any() else 1)
    return Lesson(dict.fromkeys(ACTIONS, ActionTraits(repeats=True, mirror=True)), clips, held_out)


def main() -> None:
    parser = argparse.ArgumentParser("tools/rebuild-model", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder with clips.jsonl, mocap/ and backgrounds/"
    )
    parser.add_argument("cache", type=Path, help="a folder with 14 GB free")
    checkout = Path(__file__).resolve().parents[2]
    parser.add_argument(
        "--output", type=Path, default=checkout / "python/posecue/model" / BUNDLED_PATH.name
    )
    arguments = parser.parse_args()
    started = time.monotonic()

    def progress(stage: str, done: float) -> None:
        print(f"{time.monotonic() - started:5.0f} s  {stage}  {done:.0%}", file=sys.stderr)

    model = learn(
        _lesson(arguments.data, arguments.cache), _OPTIONS, None, arguments.cache, progress
    )
    model.save(arguments.output)
    progress(f"Wrote {arguments.output}", 1)


if __name__ == "__main__":
    main()
