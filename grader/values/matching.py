"""Pairs the items of an answer with those of a band, where their order does not count.

Sorting would not do: two floats that are both right may sort either way, and take the rest of their rows with them.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from grader.values.compare import accepts
from grader.values.data import TextForm, is_number

# Items that match nothing are paired by likeness only if there are no more than this.
FEW_LEFT = 30


def matches(got: list[Any], low: list[Any], high: list[Any]) -> dict[int, int]:
    """For as many places in the band as can have one, the place of an item that is right there."""
    mine, right = _by_outline(got), _by_outline(low)
    found: dict[int, int] = {}
    for outline in mine.keys() & right.keys():
        found |= _Group(got, low, high, mine[outline], right[outline]).matched()
    return found


def lined_up(got: list[Any], low: list[Any], high: list[Any]) -> list[Any]:
    """The items in the band's order, as far as they match it. Each of the rest goes where it is most alike."""
    if len(got) != len(low) or accepts(got, low, high):
        return got
    found = matches(got, low, high)
    spare = sorted(set(range(len(got))).difference(found.values()))[::-1]
    is_few = len(spare) <= FEW_LEFT
    for place in (place for place in range(len(low)) if place not in found):
        likeness = [_likeness(got[each], low[place], high[place]) for each in spare] if is_few else []
        best = max(range(len(likeness)), key=lambda index: (likeness[index], index), default=-1)
        found[place] = spare.pop(best)
    return [got[found[place]] for place in range(len(low))]


def _likeness(item: Any, low: Any, high: Any) -> list[bool]:
    """Earlier cells count for more, since a row's labels and keys come first."""
    return list(map(accepts, item, low, high)) if type(item) is type(low) is list else []


def _outline(value: Any, numbers: list[float]) -> Hashable:
    """What an item must share with a band to be within it. Its numbers are left out, and added to `numbers`."""
    if is_number(value) and value == value:
        numbers.append(value)
        return float
    if isinstance(value, list):
        return tuple(_outline(item, numbers) for item in value)
    if isinstance(value, dict):
        return tuple(_outline(value[key], numbers) for key in sorted(key for key in value if type(key) is str))
    if isinstance(value, set):
        return frozenset(value)
    return value if isinstance(value, str | bytes | bool | TextForm) else type(value).__name__


def _by_outline(items: list[Any]) -> dict[Hashable, list[tuple[list[float], int]]]:
    groups = defaultdict(list)
    for place, item in enumerate(items):
        numbers: list[float] = []
        groups[_outline(item, numbers)].append((numbers, place))
    return groups


class _Group:
    """A largest matching among items that have one outline."""

    def __init__(
        self,
        got: list[Any],
        low: list[Any],
        high: list[Any],
        mine: list[tuple[list[float], int]],
        right: list[tuple[list[float], int]],
    ) -> None:
        self.got, self.low, self.high, self.right = got, low, high, sorted(right)
        # Each item's place in the band. In sorted order nearly all of a right answer finds its place at once.
        pairs = zip(sorted(mine), self.right)
        self.owners = {item: place for (_, item), (_, place) in pairs if self._fits(item, place)}
        # The rest are looked up by the number that tells the most of them apart.
        spread = [len(set(numbers)) for numbers in zip(*(numbers for numbers, _ in right))]
        self.axis = spread.index(max(spread)) if spread else None
        self.by_number = sorted((0 if self.axis is None else numbers[self.axis], item) for numbers, item in mine)

    def _fits(self, item: int, place: int) -> bool:
        return accepts(self.got[item], self.low[place], self.high[place])

    def _number(self, end: Any) -> float:
        numbers: list[float] = []
        _outline(end, numbers)
        return 0 if self.axis is None else numbers[self.axis]

    def matched(self) -> dict[int, int]:
        held = {place: item for item, place in self.owners.items()}
        # What a search that failed has been through is of no use to the next.
        reached: dict[int, int] = {}
        bands: set[str] = set()
        for _, start in self.right:
            if start in held or len(held) == len(self.by_number):
                continue
            item = self._free_item(start, reached, bands)
            if item is not None:
                while item is not None:  # each place on the way takes the item that it reached, and gives up its own
                    place = self.owners[item] = reached[item]
                    held[place], item = item, held.get(place)
                reached, bands = {}, set()
        return held

    def _free_item(self, start: int, reached: dict[int, int], bands: set[str]) -> int | None:
        """One with no place yet, that fits this place or one whose own item could be passed along to it."""
        waiting = [start]
        for place in waiting:
            if (band := repr((self.low[place], self.high[place]))) in bands:
                continue
            bands.add(band)
            first = bisect_left(self.by_number, (self._number(self.low[place]), -1))
            last = bisect_right(self.by_number, (self._number(self.high[place]), len(self.got)))
            for _, item in self.by_number[first:last]:
                if item not in reached and self._fits(item, place):
                    reached[item] = place
                    if item not in self.owners:
                        return item
                    waiting.append(self.owners[item])
        return None
