"""The choices that inputs are made of. New inputs get theirs from Hypothesis; see `hypothesis_randomness.py`."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeVar

import numpy as np

from grader.inputs.expressions import Outside

T = TypeVar("T")


class Randomness:
    def __init__(self) -> None:
        self._due: dict[Hashable, list[Any]] = {}

    def integer(self, low: int, high: int) -> int:
        """Each from low to high is about as likely."""
        raise NotImplementedError

    def real(self, low: float, high: float) -> float:
        """Evenly spread."""
        raise NotImplementedError

    def letters(self, alphabet: str, count: int) -> str:
        """A letter that is in the alphabet twice is twice as likely."""
        raise NotImplementedError

    def filler(self) -> "np.random.RandomState":
        """For filling an array. NumPy promises that this generator's stream will never change."""
        raise NotImplementedError

    def from_strategy(self, strategy: Any) -> Any:
        """A value of an instructor's own Hypothesis strategy. Raises Outside if there is none."""
        raise NotImplementedError

    def many(self, count: int, make: Callable[[], T]) -> list[T]:
        return [make() for _ in range(count)]

    def resampled(self, items: Sequence[T], count: int) -> list[T]:
        """That many picks from the items, with repeats."""
        return [items[index] for index in self.filler().randint(len(items), size=count)]

    def in_turn(self, series: Hashable, kinds: Sequence[T]) -> T:
        """One of the kinds. Within a series, none comes again until all have come."""
        due = self._due.get(series)
        if not due:
            due = self._due[series] = list(kinds)
        return due.pop(self.integer(0, len(due) - 1))  # type: ignore[no-any-return]


class SearchRandomness(Randomness):
    """For the thousands of small changes that a search makes to inputs, where Hypothesis would take too long."""

    def __init__(self, label: str, strategies: Callable[[Any], Any] | None = None) -> None:
        """`strategies` draws from one, where that can be done."""
        super().__init__()
        self._random, self._strategies = Random(label), strategies

    def integer(self, low: int, high: int) -> int:
        width = high - low + 1
        return low + (int(self._random.random() * width) if width < 2**32 else self._random.randrange(width))

    def real(self, low: float, high: float) -> float:
        share = self._random.random()
        return low * (1 - share) + high * share

    def letters(self, alphabet: str, count: int) -> str:
        return "".join(self._random.choices(alphabet, k=count))

    def resampled(self, items: Sequence[T], count: int) -> list[T]:
        return self._random.choices(items, k=count)

    @cached_property
    def _filler(self) -> "np.random.RandomState":
        return np.random.RandomState(self._random.getrandbits(32))

    def filler(self) -> "np.random.RandomState":
        return self._filler

    def from_strategy(self, strategy: Any) -> Any:
        if self._strategies is None:
            raise Outside("cannot be drawn here")
        return self._strategies(strategy)
