"""Who is doing what, where and when, from video on a plain CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from posecue.errors import PosecueError

if TYPE_CHECKING:
    from posecue.detection import Detector
    from posecue.events import Event, Status
    from posecue.messaging import subscribe
    from posecue.model import Model
    from posecue.scanning import scan

__version__ = "0.1.0"

__all__ = [
    "Detector",
    "Event",
    "Model",
    "PosecueError",
    "Status",
    "__version__",
    "scan",
    "subscribe",
]

# Imported on first use, so that a subscriber or `posecue --help` does not wait for NumPy and PyAV.
_MODULE_OF = {
    "Detector": "detection",
    "Event": "events",
    "Model": "model",
    "Status": "events",
    "scan": "scanning",
    "subscribe": "messaging",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'posecue' has no attribute {name!r}")
    return getattr(import_module(f"posecue.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
