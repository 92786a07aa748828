"""Measures a model on labelled video. docs/evaluation.md defines the measures."""

from posecue.evaluation.measuring import evaluate
from posecue.evaluation.report import Report

__all__ = ["Report", "evaluate"]
