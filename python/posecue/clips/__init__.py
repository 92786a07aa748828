"""Gives a whole clip one label, from dense trajectories and their context. See docs/clips.md."""

from typing import TYPE_CHECKING

from posecue.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _MODULE_OF)
