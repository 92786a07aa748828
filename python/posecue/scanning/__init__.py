"""Finds the actions in recorded video, as fast as possible and dropping no frame."""

from posecue.scanning.scanner import Progress, Scanner, scan, share_of

__all__ = ["Progress", "Scanner", "scan", "share_of"]
