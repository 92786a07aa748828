"""Rebuilds the bundled model from the `train` clips and rendered figures."""

import argparse
import sys
import time
from pathlib import Path

from posecue.model.model import BUNDLED_PATH
from posecue.training.learning import learn
from posecue.training.prior import learn_prior

from .lesson import OPTIONS, gather, with_actors


def main() -> None:
    parser = argparse.ArgumentParser("tools/rebuild-model", description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the folder with clips.jsonl, mocap/ and backgrounds/"
    )
    parser.add_argument("cache", type=Path, help="a folder with 35 GB free")
    checkout = Path(__file__).resolve().parents[2]
    parser.add_argument(
        "--output", type=Path, default=checkout / "python/posecue/model" / BUNDLED_PATH.name
    )
    arguments = parser.parse_args()
    started = time.monotonic()

    def progress(stage: str, done: float) -> None:
        print(f"{time.monotonic() - started:5.0f} s  {stage}  {done:.0%}", file=sys.stderr)

    lesson = gather(arguments.data, arguments.cache)
    prior = learn_prior(lesson.clips, OPTIONS, arguments.cache, progress)
    model = learn(with_actors(lesson, prior), OPTIONS, prior, arguments.cache, progress)
    model.save(arguments.output)
    progress(f"Wrote {arguments.output}", 1)


if __name__ == "__main__":
    main()
