"""A reference may return the integer 0 where it means a real number. Its other answers show where that is so."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from grader.records.suite import Test
from grader.spec.model import Problem
from grader.values import Table, bands, pack_answer, unpack

# A place in an answer: the output and any dict keys, with all the items of a list taken together.
Place = tuple[Any, ...]


def with_real_bands(problem: Problem, tests: list[Test]) -> list[Test]:
    named = problem.has_several_outputs
    kinds = [set(_numbers(unpack(test.expected), (), named)) for test in tests]
    whole_but_real = {(place, int) for each in kinds for place, kind in each if kind is float}

    def widened(test: Test) -> Test:
        def moved(value: Any, place: Place, side: int) -> Any:
            if isinstance(value, Table):
                cells = [[moved(cell, inner, side) for cell, inner in _cells(value, row, place)] for row in value.rows]
                return replace(value, rows=cells)
            if (children := _children(value, place, named)) is not None:
                items = [moved(item, inner, side) for item, inner in children]
                return dict(zip(value, items)) if isinstance(value, dict) else items
            is_real = type(value) is int and (place, int) in whole_but_real
            return bands.bounds([as_real(value)], problem.decimals, problem.relative)[side] if is_real else value

        return replace(test, band=pack_answer([moved(end, (), side) for side, end in enumerate(unpack(test.band))]))

    return [widened(test) if each & whole_but_real else test for test, each in zip(tests, kinds)]


def _cells(table: Table, row: list[Any], place: Place) -> list[tuple[Any, Place]]:
    """A table's places are its columns."""
    names = [*(("label", level) for level in range(len(table.levels))), *(table.columns or [None])]
    return [(cell, (*place, name)) for cell, name in zip(row, names)]


def _children(value: Any, place: Place, named: bool) -> list[tuple[Any, Place]] | None:
    if isinstance(value, Table):
        return [pair for row in value.rows for pair in _cells(value, row, place)]
    if isinstance(value, dict):
        return [(item, (*place, key)) for key, item in value.items()]
    if isinstance(value, list):
        return [(item, (index,) if named and not place else (*place, None)) for index, item in enumerate(value)]
    return None


def _numbers(value: Any, place: Place, named: bool) -> Iterator[tuple[Place, type]]:
    if isinstance(value, list) and (place or not named) and (kinds := set(map(type, value))) <= {int, float}:
        yield from (((*place, None), kind) for kind in kinds)
    elif (children := _children(value, place, named)) is not None:
        for item, inner in children:
            yield from _numbers(item, inner, named)
    else:
        yield place, type(value)


def as_real(value: Any) -> Any:
    """With floats for the integers that are small enough to be told apart as floats."""
    if isinstance(value, Table):
        return replace(value, rows=as_real(value.rows))
    if isinstance(value, dict):
        return {key: as_real(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_real, value))
    return float(value) if type(value) is int and abs(value) < 10**12 else value


def with_real_band(problem: Problem, test: Test) -> Test:
    """For a test that stands alone, where no other answer can show which integers stand for real numbers."""
    real = replace(test, expected=pack_answer(as_real(unpack(test.expected))))
    return with_real_bands(problem, [test, real])[0]
