"""Deals kinds like cards, so that every kind turns up, in no fixed company."""

import random
from collections import Counter
from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import Any, TypeVar

from numpy.random import RandomState

T = TypeVar("T")


class Tier(Enum):
    """What sort of input to make."""

    TINY = auto()  # to work by hand
    SMALL = auto()
    MEDIUM = auto()
    LONG = auto()  # one size is large
    FULL = auto()  # every size is at its max
    EXTREME = auto()  # each array is all very large or all very small, and of one sign
    FAMILY = auto()  # to be repeated with one argument changed
    STEPS = auto()  # a count at up to a tenth of its range, on little data
    MARATHON = auto()  # a count near its max, on little data


# There are too few of these to spend any on zeros.
LIVELY = (Tier.FULL, Tier.FAMILY, Tier.STEPS, Tier.MARATHON)


class Dealer:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        # RandomState's stream is the one that NumPy promises never to change.
        self.numpy = RandomState(self.random.getrandbits(32))
        self._decks: dict[Hashable, list[Any]] = {}
        # How many inputs of each tier have been accepted.
        self.made: Counter[Tier] = Counter()

    def turn(self, tier: Tier, cards: Sequence[T]) -> T:
        """The cards in order, moving on only when an input is accepted, so that a failed try skips none."""
        return cards[self.made[tier] % len(cards)]

    def deal(self, deck: Hashable, cards: Sequence[T]) -> T:
        if not self._decks.get(deck):
            self._decks[deck] = self.random.sample(cards, len(cards))
        return self._decks[deck].pop()  # type: ignore[no-any-return]


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
