"""How a returned answer differs from the right one, as data."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.records.suite import Suite, Test
from grader.suites.simplicity import is_faint_error
from grader.values import Opaque, Raises, Table, compare, is_number, leaves, shape, unpack
from grader.values.compare import Place, at
from grader.values.data import TextForm
from grader.values.tables import tables_in, with_tables, without_labels

# A dict's keys are kept only this far, for a message.
KEYS_KEPT = 25


class Form(Struct, frozen=True):
    """What sort of thing a value is, without its contents."""

    type: type
    length: int = 0
    is_numeric: bool = False
    # Of a list; None if it is ragged.
    shape: tuple[int, ...] | None = None
    keys: list[Any] = []
    # The class of an object that is not plain data.
    class_name: str = ""
    # Of a table, the name of each level of its row labels. Its columns are the keys.
    levels: list[str | None] = []
    # Of a dict, the keys that the one it is compared with lacks.
    own_keys: list[Any] = []


def form_of(value: Any, other: Any) -> Form:
    if isinstance(value, list):
        return Form(list, len(value), _is_numeric(value), shape(value))
    if isinstance(value, Table):
        kind, columns = "Series" if value.columns is None else "DataFrame", (value.columns or [])[:KEYS_KEPT]
        return Form(Table, len(value.rows), keys=columns, class_name=kind, levels=value.levels)
    if isinstance(value, dict):
        own = [key for key in value if key not in other] if isinstance(other, dict) else []
        return Form(type(value), len(value), keys=list(value)[:KEYS_KEPT], own_keys=own[:KEYS_KEPT])
    return Form(type(value), is_numeric=is_number(value), class_name=value.kind if isinstance(value, Opaque) else "")


class Mismatch(Struct, frozen=True):
    kind: Literal["did_not_raise", "refused_by_checker", "wrong_shape", "wrong_value"]
    # For a wrong shape, the one part that has it. For wrong values, each output that has any.
    places: list[Place] = []
    # For a wrong shape, what is there and what should be.
    forms: tuple[Form, Form] | None = None
    # For wrong values: how many, of how many, and whether they are so close as to pass for rounding error.
    wrong: int = 0
    total: int = 0
    is_faint: bool = False
    # For wrong values: the one thing that is wrong, if the values themselves are right.
    only: Literal["order", "labels"] | None = None
    # For wrong values: what is in a table's cell and what should be, if they are not even of one kind.
    cell_kinds: tuple[str, str] | None = None


def find_mismatch(suite: Suite, test: Test, got: Any) -> Mismatch:
    """For an answer that was returned and is wrong."""
    expected = unpack(test.expected)
    if isinstance(expected, Raises):
        return Mismatch("did_not_raise")
    if suite.has_checker:
        return Mismatch("refused_by_checker")
    wrong = list(compare.differences(got, *unpack(test.band)))
    for difference in wrong:
        if difference.structural:
            place = _misshapen_part(got, expected, difference.place, suite.output_at(difference.place))
            mine, right = at(got, place), at(expected, place)
            return Mismatch("wrong_shape", [place], (form_of(mine, right), form_of(right, mine)))
    places = list(dict.fromkeys(suite.output_at(each.place) for each in wrong))
    return Mismatch(
        "wrong_value",
        places,
        None,
        len(wrong),
        len(leaves(expected)),
        is_faint(suite, test, got),
        only_fault(suite, test, got),
        _cell_kinds(got, expected, wrong),
    )


def _cell_kinds(got: Any, expected: Any, wrong: list[compare.Difference]) -> tuple[str, str] | None:
    tables = {place for place, _ in tables_in(expected)}
    for place in (each.place for each in wrong if len(each.place) > 1 and each.place[:-2] in tables):
        mine, right = _cell_kind(at(got, place)), _cell_kind(at(expected, place))
        if mine and right and mine != right:
            return mine, right
    return None


def _cell_kind(cell: Any) -> str | None:
    if isinstance(cell, TextForm):
        return cell.kind
    return "text" if isinstance(cell, str) else "number" if is_number(cell) else None


def only_fault(suite: Suite, test: Test, got: Any) -> Literal["order", "labels"] | None:
    """The one thing that is wrong with a wrong answer, if its values are right."""
    band, loose = unpack(test.band), replace(suite.arrangement, order="any")
    if suite.order == "exact" and compare.accepts(loose.arranged(got, band), *band):
        return "order"
    if not tables_in(got):
        return None
    bare = [with_tables(end, without_labels) for end in band]
    return "labels" if compare.accepts(suite.arrangement.arranged(got, bare), *bare) else None


def _misshapen_part(got: Any, expected: Any, place: Place, output: Place) -> Place:
    """A wrong shape is told of the whole array, though it shows first in one element."""
    mine, right = at(got, output), at(expected, output)
    return output if shape(right) and shape(mine) != shape(right) and _is_numeric([mine, right]) else place


def _is_numeric(value: Any) -> bool:
    return all(map(is_number, leaves(value))) and not tables_in(value)


def is_faint(suite: Suite, test: Test, got: Any) -> bool:
    """Whether a wrong answer is so close that it would pass for rounding error."""
    return is_faint_error(got, unpack(test.expected), suite.decimals)
