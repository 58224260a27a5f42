"""The one rule for comparing answers. docs/scoring.md explains it.

A float is right if it lies between the `low` and `high` of the answer's band; everything else must be equal.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import le
from typing import Any

from msgspec import Struct

from grader.values import Opaque, Raises, Table, is_number, leaves
from grader.values.printed import Printed, is_printed_within
from grader.values.tables import without_tables

# The indices and keys that lead to a part of an answer.
Place = tuple[Any, ...]


class Difference(Struct, frozen=True):
    """Where an answer is wrong: one value, or (`structural`) a whole part of the wrong shape or type."""

    place: Place
    structural: bool = False


def differences(got: Any, low: Any, high: Any, place: Place = ()) -> Iterator[Difference]:
    """Each place at which an answer is outside a band."""
    kind = type(low)
    if kind is list and isinstance(got, Printed):
        yield from [] if is_printed_within(got, low, high) else [Difference(place)]
    elif kind is list:
        if type(got) is not list or len(got) != len(low):
            yield Difference(place, structural=True)
        elif not _all_between(got, low, high):
            for index, parts in enumerate(zip(got, low, high)):
                yield from differences(*parts, (*place, index))
    elif kind is dict:
        if type(got) is not dict or got.keys() != low.keys():
            yield Difference(place, structural=True)
        else:
            for key in low:
                yield from differences(got[key], low[key], high[key], (*place, key))
    elif kind is float or kind is int:
        if not is_number(got):
            yield Difference(place, structural=True)
        elif not (low <= got <= high or (low != low and got != got)):
            yield Difference(place)
    else:
        yield from _other_differences(got, low, high, place)


def _other_differences(got: Any, low: Any, high: Any, place: Place) -> Iterator[Difference]:
    kind = type(low)
    if (
        type(got) is not kind
        or kind is Opaque
        or (kind is Table and (got.heading != low.heading or len(got.rows) != len(low.rows)))
    ):
        yield Difference(place, structural=True)
    elif kind is Table:  # whatever is in a cell is one value
        cells = (each.place[: len(place) + 2] for each in differences(got.rows, low.rows, high.rows, place))
        yield from (Difference(cell) for cell, _ in groupby(cells))
    elif not (low.kinds[0] in got.kinds if kind is Raises else got == low):
        yield Difference(place)


def _all_between(got: list[Any], low: list[Any], high: list[Any]) -> bool:
    """The usual case, a flat list of right numbers, without a Python loop."""
    numbers = {*map(type, got), *map(type, low)} <= {float, int}
    return numbers and all(map(le, low, got)) and all(map(le, got, high))


def accepts(got: Any, low: Any, high: Any) -> bool:
    """Whether an answer is within a band."""
    return next(differences(got, low, high), None) is None


def is_right(got: Any, band: Sequence[Any], checker: Callable[[Any], bool] | None) -> bool:
    """An answer, once arranged, is right if it is within the band, or else if the problem's checker approves it."""
    if accepts(got, *band):
        return True
    if checker is None or isinstance(got, Raises) or isinstance(band[0], Raises):
        return False
    # NaN slips through `abs(a - b) > tolerance`, the way that checkers are usually written.
    return (not _has_nan(got) or _has_nan(band[0])) and checker(got)


def _has_nan(value: Any) -> bool:
    return any(leaf != leaf for leaf in leaves(without_tables(value)))


def at(value: Any, place: Place) -> Any:
    """The part of a nested value that a place leads to."""
    for step in place:
        value = value[step]
    return value
