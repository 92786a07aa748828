"""What a detector knows, and the file that holds it."""

from posecue.model.action import Action, Linking
from posecue.model.background import Background
from posecue.model.geometry import Geometry
from posecue.model.judge import Judge
from posecue.model.model import Model
from posecue.model.templates import Templates

__all__ = ["Action", "Background", "Geometry", "Judge", "Linking", "Model", "Templates"]
