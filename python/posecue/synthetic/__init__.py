"""Rendered people: scenes with known truth, and the parts that training clips are made from."""

from posecue.synthetic.scene import Scene, Truth
from posecue.synthetic.scenes import demo_scene, scripted_scene

__all__ = ["Scene", "Truth", "demo_scene", "scripted_scene"]
