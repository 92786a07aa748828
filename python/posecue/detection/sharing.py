"""Lets all the cameras that use a model share what is worked out from it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from posecue.model import Model

T = TypeVar("T")


def once_a_model(make: Callable[[Model], T]) -> Callable[[Model], T]:
    """Keeps each result for as long as its model lives, so a result must not hold its model."""
    made: WeakKeyDictionary[Model, T] = WeakKeyDictionary()

    @wraps(make)
    def shared(model: Model) -> T:
        return made[model] if model in made else made.setdefault(model, make(model))

    return shared
