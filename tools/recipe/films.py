"""Clips of JHMDB, from the training side of its split 1: many people, in films and web video."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from posecue.datasets import LabelledVideo
from posecue.model import Geometry
from posecue.training.actors import Actor
from posecue.training.clips import Clip
from posecue.training.frames import cached_frames
from posecue.video import read_file

from .filmed import Row
from .mocap import ACTIONS, ON_FOOT

# Its walkers and runners are followed by the camera, so they teach neither.
_ACTIONS = {"wave": "wave", "clap": "clap", "sit": "sit_down", "stand": "stand_up"}
_MAY_SHOW = {
    "wave": {"wave_both"},
    "pullup": {"sit_down", "stand_up"},
    "pick": {"sit_down", "stand_up"},
    "throw": {"box"},
}


def film_rows(data: Path) -> list[Row]:
    rows = map(json.loads, (data / "jhmdb.jsonl").read_text().splitlines())
    return [row for row in rows if row["splits"][0] == "train"]


def film_clip(data: Path, row: Row, cache: Path, geometry: Geometry) -> Clip:
    video = data / row["video"]
    frames, times = cached_frames(LabelledVideo(video), cache, geometry)
    height = next(iter(read_file(video))).luma().shape[0]
    boxes = np.array(row["boxes"]) * frames.shape[1] / height
    actor = Actor.from_boxes(boxes[np.linspace(0, len(boxes) - 1, len(times)).astype(int)])
    action = _ACTIONS.get(row["label"])
    return Clip(
        row["video"],
        frames,
        times,
        replace(actor, is_guess=actor.known),
        action,
        np.full(len(times), action is not None),
        frozenset(ACTIONS) - ON_FOOT - {action} - _MAY_SHOW.get(row["label"], set()),
    )
