"""What a program prints, as an answer: lines of text with numbers in them. docs/programs.md explains the rules."""

import re
from collections.abc import Iterator
from typing import Any

# A number as Python prints one. Digits that are part of 007, A1, 12:05, 1/2, 2027-02-01 or 1.2.3 are text, and so is
# a whole number too long for a float to hold.
_NUMBER_IN_TEXT = r"""(?ax)(
    (?:(?<!\d)-)?
    (?: (?<!\d) (?<!\d\.) (?:0|[1-9]\d*) (?:\.\d+(?:e[-+]\d+)?|e[-+]\d+)
      | (?<![\w.]) (?<!\d[-:/]) (?:0|[1-9]\d{0,14}) (?![-:/]\d) )
    (?!\d|\.\d|e[-+]\d)
)"""
_NUMBER = r"(?a)-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]\d+)?"
# One line: text first and last, and between each two numbers.
Pieces = list[Any]


class Printed(str):
    """Its lines have no spaces at their ends, and the last is not blank."""

    @classmethod
    def of(cls, text: str) -> "Printed":
        return cls("\n".join(line.rstrip() for line in text.rstrip().split("\n")))

    def pieces(self) -> list[Pieces]:
        """Of each line."""
        return [
            [_value(piece) if place % 2 else piece for place, piece in enumerate(re.split(_NUMBER_IN_TEXT, line))]
            for line in lines_of(self)
        ]


class Verbatim(Printed):
    """The same where the way a number is written counts, so that all of it is text."""

    def pieces(self) -> list[Pieces]:
        return [[line] for line in lines_of(self)]


def lines_of(text: str) -> list[str]:
    return text.split("\n") if text else []


def _value(number: str) -> int | float:
    return int(number) if number.lstrip("-").isdigit() else float(number)


def is_within(line: str, low: Pieces, high: Pieces) -> bool:
    """The right line says where the numbers are. Each must be in its range, and the text around them the same."""
    at = 0
    for least, most in zip(low, high):
        if isinstance(least, str):
            if not line.startswith(least, at):
                return False
            at += len(least)
        elif (number := re.compile(_NUMBER).match(line, at)) and least <= float(number[0]) <= most:
            at = number.end()
        else:
            return False
    return at == len(line)


def wrong_lines(lines: list[str], low: list[Pieces], high: list[Pieces]) -> Iterator[int]:
    """The index of each line that is outside a band, and then of the first that is missing or extra."""
    yield from (index for index, parts in enumerate(zip(lines, low, high)) if not is_within(*parts))
    if len(lines) != len(low):
        yield min(len(lines), len(low))


def is_printed_within(printed: Printed, low: list[Pieces], high: list[Pieces]) -> bool:
    return next(wrong_lines(lines_of(printed), low, high), None) is None
