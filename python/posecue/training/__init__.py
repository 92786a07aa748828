"""Learns a model from clips. docs/training.md describes the method."""

from posecue.training.options import Options
from posecue.training.trainer import train

__all__ = ["Options", "train"]
