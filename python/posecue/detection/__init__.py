"""Frames to candidates, candidates to paths, paths to events."""

from posecue.detection.detector import Detector

__all__ = ["Detector"]
