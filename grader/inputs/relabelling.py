"""Simpler numbers and letters for a whole input at once, so that those which were equal stay equal."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from grader.inputs.base import Relabel
from grader.inputs.bounded import simpler_numbers
from grader.inputs.randomness import Randomness

# An input with more different symbols than this must be cut down first.
MOST_SYMBOLS = 26


def _by(table: dict[Any, Any]) -> Relabel:
    return lambda symbol: table.get(symbol, symbol)


def _is_letter(symbol: Any) -> bool:
    return isinstance(symbol, str) and symbol.isascii() and symbol.isalpha()


def _in_case_of(letter: str, other: str) -> str:
    return letter.upper() if other.isupper() else letter


def relabellings(symbols: list[Any]) -> Iterator[Relabel]:
    """To 0, 1, 2 and to a, b, c, in the order that they were in."""
    if len(symbols) > MOST_SYMBOLS:
        return
    numbers = sorted(each for each in symbols if not isinstance(each, str))
    not_positive = sum(number <= 0 for number in numbers)
    for first in (0, 1, -sum(number < 0 for number in numbers), 1 - not_positive):
        yield _by({number: place for place, number in enumerate(numbers, first)})
    letters = list(filter(_is_letter, symbols))
    plain = dict(zip(sorted({letter.lower() for letter in letters}), ascii_lowercase))
    yield _by({letter: plain[letter.lower()] for letter in letters})
    yield _by({letter: _in_case_of(plain[letter.lower()], letter) for letter in letters})


def replacements(symbols: list[Any]) -> Iterator[Relabel]:
    """One symbol made simpler wherever it is."""
    for symbol in symbols[:MOST_SYMBOLS]:
        others = "abA" if isinstance(symbol, str) else list(simpler_numbers(symbol))[:6]
        yield from (_by({symbol: other}) for other in others)


def at_random(randomness: Randomness, lowest: int, highest: int) -> Relabel:
    """To any whole number in that range, and to one of the first letters. Some ranges keep marks and capitals."""

    def change(symbol: Any) -> Any:
        if not isinstance(symbol, str):
            return randomness.integer(lowest, highest)
        letter = randomness.letters(ascii_lowercase[: highest + 1], 1)
        if not _is_letter(symbol):
            return letter if highest == 2 else symbol
        return _in_case_of(letter, symbol) if lowest else letter

    return change
