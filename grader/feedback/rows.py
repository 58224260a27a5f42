"""Expected beside got, with the differing values marked."""

from itertools import islice
from typing import Any

from grader.feedback.tables import wrong_tables
from grader.feedback.wording import part_name
from grader.judging.mismatch import only_fault
from grader.records.failure import OutputRow
from grader.records.suite import Suite, Test
from grader.values import Table, compare, leaves, unpack
from grader.values.compare import Place, at
from grader.values.literals import literal

# An output with more values than this is shown only where it differs.
WHOLE = 12
PLACES = 3
KEYS = 6


def rows(suite: Suite, test: Test, got: Any) -> list[OutputRow]:
    """An output that is wrong only within tables is left to `tables`."""
    expected, (low, high) = unpack(test.expected), unpack(test.band)
    split = (
        suite.has_several_outputs and isinstance(expected, list) and isinstance(got, list) and len(got) == len(expected)
    )
    found, in_tables = [], [place for place, _ in wrong_tables(test, got)]
    has_wrong_values = not only_fault(suite, test, got)
    for output in [(index,) for index in range(len(expected))] if split else [()]:
        wrong = list(islice(compare.differences(at(got, output), at(low, output), at(high, output), output), WHOLE + 1))
        if wrong and all(any(each.place[: len(place)] == place for place in in_tables) for each in wrong):
            continue
        if wrong and type(at(got, output)) is type(at(expected, output)) is dict:
            found += _key_rows(suite, output, *(at(each, output) for each in (got, expected, low, high)))
            continue
        marked = {difference.place for difference in wrong}
        small = len(leaves(at(expected, output))) <= WHOLE
        if any(difference.structural for difference in wrong) and len(wrong) > 1:
            marked = {output}
        for place in [output] if small or not wrong or output in marked else [each.place for each in wrong[:PLACES]]:
            right = _pieces(at(expected, place), place, marked, suite.decimals)
            mine = _pieces(at(got, place), place, marked, None if wrong and has_wrong_values else suite.decimals)
            found.append(OutputRow(part_name(suite, place), right, mine, not wrong))
    return found


def marked_row(name: str, expected: Any, got: Any, band: tuple[Any, Any], decimals: int) -> OutputRow:
    """One wrong value, whole."""
    wrong = list(islice(compare.differences(got, *band), WHOLE))
    is_small = len(leaves(expected)) <= WHOLE and not any(each.structural for each in wrong)
    marked: set[Place] = {each.place for each in wrong} if is_small else {()}
    return OutputRow(name, _pieces(expected, (), marked, decimals), _pieces(got, (), marked, None), False)


def _key_rows(suite: Suite, output: Place, got: Any, expected: Any, low: Any, high: Any) -> list[OutputRow]:
    """A row for each key of two dicts, or only for the first wrong ones if there are many."""
    keys = list(expected | got)
    right = {key for key in expected if key in got and compare.accepts(got[key], low[key], high[key])}
    if len(keys) > KEYS:
        keys = [key for key in keys if key not in right][:KEYS]
    found = []
    for key in keys:
        wanted = mine = [("(no such key)", True)]
        marked: set[Place] = {()}
        if key in got and key in expected:
            marked = {each.place for each in islice(compare.differences(got[key], low[key], high[key]), WHOLE)}
            if marked and len(leaves(expected[key])) > WHOLE:
                marked = {()}
        if key in expected:
            wanted = _pieces(expected[key], (), marked, suite.decimals)
        if key in got:
            mine = _pieces(got[key], (), marked, suite.decimals if key in right else None)
        found.append(OutputRow(part_name(suite, (*output, key)), wanted, mine, key in right))
    return found


def _pieces(value: Any, place: Place, marked: set[Place], decimals: int | None) -> list[tuple[str, bool]]:
    if place in marked or isinstance(value, Table) or not any(mark[: len(place)] == place for mark in marked):
        return [(literal(value, decimals=decimals, most=WHOLE if place in marked else 6), place in marked)]
    is_dict = isinstance(value, dict)
    pieces = [("{" if is_dict else "[", False)]
    for count, key in enumerate(value if is_dict else range(len(value))):
        separator = ", " if count else ""
        pieces.append((f"{separator}{literal(key)}: " if is_dict else separator, False))
        pieces += _pieces(value[key], (*place, key), marked, decimals)
    return [*(piece for piece in pieces if piece[0]), ("}" if is_dict else "]", False)]
