"""Reads the fuzzer's bytes as decisions."""

from collections.abc import Sequence
from typing import TypeVar

import atheris

Option = TypeVar("Option")


class Choices:
    def __init__(self, data: bytes) -> None:
        self._provider = atheris.FuzzedDataProvider(data)

    def below(self, limit: int) -> int:
        return self._provider.ConsumeIntInRange(0, max(limit - 1, 0))

    def of(self, options: Sequence[Option]) -> Option:
        return options[self.below(len(options))]

    def one_in(self, times: int) -> bool:
        """Never once the bytes are used up."""
        return self.below(times) == times - 1

    def edits(self) -> range:
        """Few, since each makes it likelier that a file is refused before the others matter."""
        return range(self.of([1, 1, 2, 2, 3, 5]))
