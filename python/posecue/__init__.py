"""Who is doing what, where and when, from video on a plain CPU."""

from typing import TYPE_CHECKING

from posecue.errors import PosecueError
from posecue.lazy import lazy_names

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
__getattr__ = lazy_names(__name__, _MODULE_OF)


def __dir__() -> list[str]:
    return __all__
