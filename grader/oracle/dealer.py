"""Deals kinds like cards, so that every kind turns up, in no fixed company."""

import random
from collections.abc import Hashable, Sequence
from enum import Enum
from typing import Any, TypeVar

from numpy.random import RandomState

T = TypeVar("T")


class Tier(Enum):
    """How large an input is, with its share of every 200 inputs."""

    TINY = 62  # to work by hand
    SMALL = 78
    MEDIUM = 14
    LONG = 13  # one size is large
    FULL = 1  # every size is at its max
    STEPS = 5  # a count in the tenth of its range, on little data
    MARATHON = 3  # a count near its max, on little data


class Dealer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        # RandomState's stream is the one that NumPy promises never to change.
        self.numpy = RandomState(self.random.getrandbits(32))
        self._decks: dict[Hashable, list[Any]] = {}

    def deal(self, deck: Hashable, cards: Sequence[T], *, shuffled: bool = True) -> T:
        if not self._decks.get(deck):
            self._decks[deck] = self.random.sample(cards, len(cards)) if shuffled else list(reversed(cards))
        return self._decks[deck].pop()  # type: ignore[no-any-return]


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
