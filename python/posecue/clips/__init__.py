"""Gives a whole clip one label, from dense trajectories and their context. See docs/clips.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from posecue.clips.classifying import classify, classify_windows
    from posecue.clips.evaluation import evaluate
    from posecue.clips.model import ClipModel, Verdict
    from posecue.clips.settings import Options, Tracing
    from posecue.clips.training import train

__all__ = [
    "ClipModel",
    "Options",
    "Tracing",
    "Verdict",
    "classify",
    "classify_windows",
    "evaluate",
    "train",
]

# Imported on first use, so that classifying does not wait for scikit-learn.
_MODULE_OF = {
    "ClipModel": "model",
    "Options": "settings",
    "Tracing": "settings",
    "Verdict": "model",
    "classify": "classifying",
    "classify_windows": "classifying",
    "evaluate": "evaluation",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
