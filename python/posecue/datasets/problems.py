"""Gathers what is wrong with a data set, so that all of it can be mended in one go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from posecue.errors import PosecueError, VideoError
from posecue.names import one_line


class DataError(PosecueError):
    """A data set cannot be used. Each problem is a line that names its file and place."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = tuple(one_line(problem) for problem in problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class Problems:
    def __init__(self, on_unreadable: Callable[[VideoError], None] | None = None) -> None:
        self._lines: list[str] = []
        self.unreadable = on_unreadable or self.add

    def __bool__(self) -> bool:
        return bool(self._lines)

    def add(self, *parts: object) -> None:
        """The place, from the file inwards, and then the problem."""
        self._lines.append(": ".join(map(str, parts)))

    @contextmanager
    def at(self, *place: object) -> Iterator[None]:
        """Notes a DataError under this place, and carries on after the block."""
        try:
            yield
        except DataError as error:
            for problem in error.problems:
                self.add(*place, problem)

    def raise_any(self) -> None:
        if self._lines:
            raise DataError(*dict.fromkeys(self._lines))
