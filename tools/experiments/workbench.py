"""Trains an experiment's models in its work folder, and measures them."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from posecue.datasets.labels import Dataset
from posecue.errors import VideoError
from posecue.evaluation import Report, evaluate
from posecue.model import Model
from posecue.training import Options, train


@dataclass(frozen=True)
class Workbench:
    work: Path
    experiment: str
    seed: int

    @property
    def folder(self) -> Path:
        return self.work / self.experiment

    @property
    def cache(self) -> Path:
        return self.work / "cache"

    def train(self, name: str, dataset: Dataset, **options: Any) -> tuple[Model, float]:
        """The model, saved under `name`, and its wall seconds.

        Trainings share one cache, so only the first to use a video pays for reading it.
        """
        for folder in (self.cache, self.folder):
            folder.mkdir(parents=True, exist_ok=True)
        start = time.perf_counter()
        model = train(dataset, Options(seed=self.seed, **options), cache=self.cache)
        seconds = time.perf_counter() - start
        model.save(self.folder / f"{name}.npz")
        return model, seconds


def measure(model: Model, test: Dataset) -> Report:
    """A figure that left out unreadable videos would not be the one that its table claims."""
    report = evaluate(model, test)
    if report.failures:
        raise VideoError("; ".join(report.failures))
    return report
