"""Which of two inputs is simpler to read, and whether two failures are of one sort. It imports no NumPy."""

import math
from typing import Any

from grader.records.suite import Test
from grader.values import ArrayData, Raises, bands, is_number, leaves, unpack
from grader.values.data import LibraryArgument

# An input with more values than this is weighed by its digits alone, which is quicker.
WEIGHED_IN_FULL = 60
# This share of a suite is made of the simplest inputs that the problem has.
SIMPLEST_SHARE = 0.1
ITEM_WEIGHT, DECIMAL_WEIGHT = 2, 3


def _leaf_weight(leaf: Any) -> float:
    if isinstance(leaf, str):
        return sum(ITEM_WEIGHT + _letter_weight(letter) for letter in leaf)
    if not is_number(leaf) or leaf != leaf or abs(leaf) == math.inf:
        return 2 * ITEM_WEIGHT if leaf is None else ITEM_WEIGHT
    digits, _, exponent = repr(abs(leaf) if leaf % 1 else 0).partition("e")
    decimals = len(digits.partition(".")[2]) - int(exponent or 0)
    # Among large numbers a round one is simpler than a slightly smaller one.
    figures = len(str(int(abs(leaf))).rstrip("0")) if 1000 <= abs(leaf) < 1e18 else 0
    magnitude = 0.5 if abs(leaf) == 1 else math.log2(1 + abs(leaf))
    return ITEM_WEIGHT + magnitude + DECIMAL_WEIGHT * decimals + figures + (0.7 if leaf < 0 else 0)


def _letter_weight(letter: str) -> float:
    if not (letter.isascii() and letter.isalpha()):
        return 1
    return math.log2(1 + ord(letter.lower()) - ord("a")) / 2 + (0.7 if letter.isupper() else 0)


def _keys(value: Any) -> list[Any]:
    return leaves(list(value)) if isinstance(value, dict) else []


def weight(arguments: bytes) -> float:
    """Least for few values, and among those for 0, 1, 2 and the first letters."""
    values = unpack(arguments)
    return sum(map(_leaf_weight, [*leaves(values), *(key for value in values for key in _keys(value))]))


def rank(test: Test) -> tuple[bool, int, float, int]:
    """Sorts the simplest input first."""
    return not test.by_hand, test.bulk, weight(test.arguments) if test.bulk <= WEIGHED_IN_FULL else 0, test.effort


def is_plain(test: Test) -> bool:
    """Whether it has only a few values, and none far from 0 or "a"."""
    if not test.by_hand:
        return False
    arguments = unpack(test.arguments)
    numbers = list(filter(is_number, leaves(arguments)))
    # A choice is not in the bulk, and has nothing to shrink.
    texts = [leaf for leaf in leaves(arguments) if isinstance(leaf, str) and test.bulk > len(numbers)]
    longest = max((length for value in [*arguments, *texts] for length in lengths(value)), default=0)
    characters = set("".join(texts))
    if longest == 3:
        return set(numbers) <= {0, 1} and characters <= set("ab")
    return longest < 3 and set(numbers) <= set(range(-2, 4)) and set(filter(str.isalnum, characters)) <= set("abcAB01")


def is_nearly_simplest(test: Test, generated: list[Test]) -> bool:
    """Whether shrinking could gain too little to be worth starting an oracle for."""
    if is_plain(test):
        return True
    if not test.by_hand or test.effort > 3 * test.bulk + 2:
        return False
    own = weight(test.arguments)
    lighter = [(each.bulk, other) for each in generated if each.by_hand and (other := weight(each.arguments)) < own]
    # With one value the lightest inputs leave no gaps. With more they do, so it must be close to the very lightest.
    is_close = test.bulk == 1 or all(own - other <= ITEM_WEIGHT for bulk, other in lighter if bulk == test.bulk)
    return is_close and len(lighter) < SIMPLEST_SHARE * len(generated)


def lengths(value: Any) -> tuple[int, ...]:
    """An argument's length, or an array's shape; nothing for a single value."""
    if isinstance(value, LibraryArgument):
        contents = value.contents
        return lengths(next(iter(contents.values()), []) if isinstance(contents, dict) else contents)
    if isinstance(value, ArrayData):
        return tuple(value.shape)
    return (len(value),) if isinstance(value, str | list | tuple | dict | set) else ()


def empty_arguments(arguments: bytes) -> int:
    """How many of them hold nothing."""
    return sum(0 in lengths(value) for value in unpack(arguments))


def manner(got: Any) -> tuple[str, ...]:
    """The same for failures that may well come of one mistake."""
    if isinstance(got, Raises):
        return "raises", *got.kinds[:1]
    return ("nothing",) if got is None else ("returns",)


def is_faint_error(got: Any, expected: Any, decimals: int) -> bool:
    """Whether a wrong answer is so close that it would pass for rounding error."""
    return bands.agrees(got, expected, decimals - 2)
