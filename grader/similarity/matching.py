"""Which answers to one problem share unusual steps. An index of rare shapes spares trying every pair."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

# A step that so many have is not yet common, so a ring of this size is found in any class.
RING = 5
LARGEST_RING = 20
# A step that the reference has too is less of a coincidence.
OBVIOUS_WEIGHT = 0.5


class Bar(Struct, frozen=True):
    """What a pair must share: so many unusual steps, and this part of the shorter one's."""

    steps: int
    similarity: float


class Answer(Struct, frozen=True):
    # The same for one group's or one person's submissions.
    author: int
    # The near shape of each of its own steps, by the far one. So a step that is repeated counts once.
    shapes: dict[int, int]


class Match(Struct, frozen=True):
    """Two answers, by their places in the list."""

    first: int
    second: int
    steps: float
    similarity: float
    # What those steps count for in a class of this size.
    worth: float

    @property
    def places(self) -> tuple[int, int]:
        return self.first, self.second

    def clears(self, bar: Bar) -> bool:
        return self.worth >= bar.steps and self.similarity >= bar.similarity


class Index:
    """Of steps, or in just the same way of lines of text."""

    def __init__(self, answers: list[Answer], obvious: Collection[int]) -> None:
        self.answers, self.obvious = answers, obvious
        self.holders = defaultdict[int, list[int]](list)
        for place, answer in enumerate(answers):
            for shape in dict.fromkeys([*answer.shapes, *answer.shapes.values()]):
                self.holders[shape].append(place)
        authors = [answer.author for answer in answers]
        self._most = max(RING, min(LARGEST_RING, math.isqrt(len(set(authors))) // 2))
        # To be rare among thousands says more than among a few: twice as much at 10,000 as at 100.
        self._rarity = max(1, math.log10(len(set(authors)) or 1) / 2)
        self._rare = {shape: places for shape, places in self.holders.items() if not self.are_many(places)}
        self._unusual = [{far: near for far, near in each.shapes.items() if far in self._rare} for each in answers]

    def are_many(self, places: list[int]) -> bool:
        """Whether what these answers share is common."""
        return len(places) > self._most and len({self.answers[each].author for each in places}) > self._most

    def is_rare(self, shape: int) -> bool:
        return shape in self._rare

    def matches(self, bar: Bar) -> Iterator[Match]:
        for first, unusual in enumerate(self._unusual):
            counts = Counter[int]()
            for far, near in unusual.items():
                counts.update(self._rare.get(near) or self._rare[far])
            for second, count in counts.items():
                if (
                    count * self._rarity >= bar.steps
                    and second > first
                    and self.answers[first].author != self.answers[second].author
                ):
                    match = self.match(first, second)
                    if match.clears(bar):
                        yield match

    def alike(self, mine: int, theirs: int) -> set[int]:
        """The far shapes of the steps of one answer, common ones too, that the other has."""
        shapes = set(self.answers[theirs].shapes.values())
        return {far for far, near in self.answers[mine].shapes.items() if near in shapes}

    def length(self, place: int) -> float:
        return self._weight(self.answers[place].shapes)

    def match(self, first: int, second: int) -> Match:
        shared = self._shared(first, second), self._shared(second, first)
        shorter = min(len(self._unusual[first]), len(self._unusual[second]))
        steps = min(map(self._weight, shared))
        # No answer is worth more than its length, so a short one stays short.
        lengths = self.length(first), self.length(second)
        return Match(first, second, steps, min(map(len, shared)) / max(shorter, 1), min(steps * self._rarity, *lengths))

    def _shared(self, mine: int, theirs: int) -> dict[int, int]:
        """The unusual steps of one answer that the other has too."""
        shapes = self.answers[theirs].shapes
        rare = {near for near in shapes.values() if near in self._rare}
        return {far: near for far, near in self._unusual[mine].items() if far in shapes or near in rare}

    def _weight(self, shapes: dict[int, int]) -> float:
        return sum(OBVIOUS_WEIGHT if near in self.obvious else 1 for near in shapes.values())
