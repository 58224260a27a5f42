"""Puts an answer in the form and order of the right one, as far as that loses no meaning.

After that the two are compared place by place. docs/tables.md explains the rules.
"""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.values.compare import accepts
from grader.values.data import Table
from grader.values.matching import lined_up
from grader.values.tables import as_containers, as_table, flags_as_numbers, tables_in, without_labels

Order = Literal["any", "exact"]


class Misordered(dict[Any, Any]):
    """A dict that is right but for the order of its keys, where that counts. No band accepts it."""


class Arrangement(Struct, frozen=True):
    """What a problem says of how its answers are laid out."""

    order: Order | None
    has_several_outputs: bool
    # Whether None does for a NaN outside a table too.
    has_missing_values: bool

    @classmethod
    def of(cls, order: Order | None, has_several_outputs: bool, libraries: list[str]) -> "Arrangement":
        return cls(order, has_several_outputs, "pandas" in libraries)

    def arranged(self, got: Any, band: Sequence[Any]) -> Any:
        low, high = band
        if self.has_several_outputs and type(got) is type(low) is list and len(got) == len(low):
            return list(map(self._output, got, low, high))
        return self._part(got, low, high) if self.has_several_outputs else self._output(got, low, high)

    def _output(self, got: Any, low: Any, high: Any) -> Any:
        """`order` is about an output's own items, and the rows of any table. What is inside an item stays put."""
        got = self._part(got, low, high)
        if self.order == "any" and type(got) is type(low) is list and not tables_in(low):
            return lined_up(got, low, high)
        if self.order == "exact" and type(got) is type(low) is dict and list(got) != list(low):
            return Misordered(got) if accepts(got, low, high) else got
        return got

    def _part(self, got: Any, low: Any, high: Any) -> Any:
        if type(low) is Table:
            table = got if type(got) is Table else as_table(got, low)
            return got if table is None else self._table(table, low, high)
        if type(got) is Table and type(containers := as_containers(got, low)) is type(low):
            got = containers
        if type(got) is type(low) is list and not set(map(type, got)) <= {int, float, str, bool}:
            return [*map(self._part, got, low, high), *got[len(low) :]]
        if isinstance(got, dict) and type(low) is dict:
            return {key: self._part(item, low[key], high[key]) if key in low else item for key, item in got.items()}
        return low if got is None and self.has_missing_values and low != low else got

    def _table(self, got: Table, low: Table, high: Table) -> Table:
        places = _column_places(got, low)
        if places is None:
            return got
        if not low.levels or not got.rows:
            got = replace(without_labels(got), levels=low.levels)
        elif not got.levels:
            got = replace(got, levels=[None], rows=[[label, *row] for label, row in enumerate(got.rows)])
        depth = len(got.levels)
        rows = [row[:depth] + [row[depth + place] for place in places] for row in got.rows]
        if (_has_flags(rows) or _has_flags(low.rows)) and len(rows) == len(low.rows) and depth == len(low.levels):
            rows = self._rows_with_flags(rows, low.rows, high.rows)
        elif self.order == "any":
            rows = lined_up(rows, low.rows, high.rows)
        return replace(got, columns=low.columns, rows=rows)

    def _rows_with_flags(self, rows: list[Any], low: list[Any], high: list[Any]) -> list[Any]:
        """In a cell, False and True are 0 and 1. One that is wrong stays as it was written, for the report."""
        if self.order == "any":
            numeric = flags_as_numbers(rows)
            written = dict(zip(map(id, numeric), rows))
            rows = [written[id(row)] for row in lined_up(numeric, flags_as_numbers(low), flags_as_numbers(high))]
        return [list(map(_flag_like, *each)) for each in zip(rows, low, high)]


def _has_flags(rows: list[list[Any]]) -> bool:
    return any(bool in map(type, row) for row in rows)


def _flag_like(cell: Any, low: Any, high: Any) -> Any:
    if type(low) is bool:
        return low if cell == low else cell
    return int(cell) if type(cell) is bool and accepts(int(cell), low, high) else cell


def _column_places(got: Table, right: Table) -> list[int] | None:
    """Where each of the right columns is among the other's; None unless they have the same ones."""
    if got.columns is None or right.columns is None:
        return [0] if got.columns is right.columns else None
    places: dict[Any, list[int]] = {}
    for place, name in enumerate(got.columns):
        places.setdefault(name, []).append(place)
    found = [places[name].pop(0) for name in right.columns if places.get(name)]
    return found if len(found) == len(right.columns) == len(got.columns) else None
