from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from grader.errors import suggestion
from grader.inputs import row_labels, table_columns
from grader.inputs.base import Input, Move, Relabel
from grader.inputs.container import SIMPLIFIED_ITEMS
from grader.inputs.drawing import Drawing
from grader.inputs.expressions import BadDeclaration, Outside
from grader.inputs.node import Node
from grader.inputs.sequences import rearranged
from grader.inputs.sizes import Dimensions, Length, Measure, Range, shorter_selections, span
from grader.inputs.slots import Slot, replaced
from grader.inputs.table_patterns import Columns, drawn_columns
from grader.inputs.traits import size_traits
from grader.inputs.types.integer import Integer
from grader.records.traits import Trait
from grader.values.data import TableArgument

# A change that is listed twice is made twice as often.
_CHANGES = ("cell", "cell", "cell", "copy", "copy", "blank", "rows", "rows", "new row", "column", "labels")
# So much of the effort of working by hand is in each row that a table of more than two is always shrunk.
ROW_EFFORT = 8


class Table(Input, frozen=True, kw_only=True, tag="table"):
    """A pandas DataFrame. In a case, it is a mapping from each column to its values."""

    columns: dict[str, Input]
    rows: Length = Range(min=1, max=30)

    def parts(self) -> list[Input]:
        return [replace(each, missing=False) for each in self.columns.values()]

    def lengths(self) -> list[Length]:
        return [self.rows]

    def libraries(self) -> set[str]:
        return {"pandas"}

    def check_declaration(self, dimensions: Dimensions, names: list[str]) -> None:
        if not self.columns:
            raise BadDeclaration("a table needs at least one of `columns`")
        for name, declared in self.columns.items():
            table_columns.check_declaration(name, declared)
        super().check_declaration(dimensions, names)

    def _made(self, columns: Columns, labels: row_labels.Labels) -> TableArgument:
        blank = [name for name, cells in columns.items() if name in self.columns and cells.count(None) == len(cells)]
        dtypes = {name: table_columns.dtype(self.columns[name], columns[name]) for name in blank}
        # pandas takes a column of NaN for floats by itself.
        return TableArgument(
            columns, labels, {name: each for name, each in dtypes.items() if each != "float64" or not columns[name]}
        )

    def _mapped(self, value: TableArgument, change: Callable[[Input, Any], Any]) -> Columns:
        """The columns, with each value that is there changed."""
        return {
            name: [None if cell is None else change(declared, cell) for cell in value.contents[name]]
            for name, declared in self.columns.items()
        }

    def _selected(self, value: TableArgument, kept: list[int]) -> TableArgument:
        columns = {name: [cells[place] for place in kept] for name, cells in value.contents.items()}
        return self._made(columns, row_labels.cut(value.labels, kept))

    def _with_cell(self, value: TableArgument, name: str, row: int, cell: Any) -> TableArgument:
        return self._made(value.contents | {name: replaced(value.contents[name], {row: cell})}, value.labels)

    def read(self, node: Node) -> Any:
        if not isinstance(node.value, dict) or not all(isinstance(each.value, list) for each in node.value.values()):
            return node.untyped()
        given = {str(name): each for name, each in node.value.items()}
        columns = {
            name: [table_columns.read_cell(each, cell) for cell in given[name].value]
            for name, each in self.columns.items()
            if name in given
        }
        return self._made(columns | {name: each.untyped() for name, each in given.items() if name not in columns}, None)

    def check(self, value: Any, measure: Measure) -> None:
        if not isinstance(value, TableArgument) or type(value.contents) is not dict:
            raise Outside(
                f"should map each column to a list of its values, as in {{{next(iter(self.columns))}: [...]}}"
            )
        for name in (name for name in value.contents if name not in self.columns):
            raise Outside(f"has the column `{name}`, which is not declared; {suggestion(name, self.columns)}")
        for name, declared in self.columns.items():
            if type(cells := value.contents.get(name)) is not list:
                raise Outside(f"lacks the column `{name}`")
            if len(cells) != len(value):
                raise Outside(
                    f"has {len(value)} rows, but only {len(cells)} in `{name}`; write null for a missing value"
                )
            table_columns.check(name, declared, cells, measure)
        measure.check_length(self.rows, len(value))
        row_labels.check(value.labels, len(value))
        self.require(value == self._made(value.contents, value.labels), value)

    def draw(self, drawing: Drawing) -> Any:
        rows = drawing.length(self.rows)
        return self._made(drawn_columns(self.columns, rows, drawing), row_labels.drawn(rows, drawing))

    def slot(self, value: Any, drawing: Drawing) -> Slot | None:
        if not len(value):
            return None
        row = drawing.integer(0, len(value) - 1)
        cells = [(name, cells[row]) for name, cells in value.contents.items() if cells[row] is not None]
        slots = [
            slot.within(row).within(name) for name, cell in cells if (slot := self.columns[name].slot(cell, drawing))
        ]
        return drawing.one_of(slots) if slots else None

    def vary(self, value: Any, drawing: Drawing) -> Any:
        if not (rows := len(value)):
            return self.draw(drawing)
        change, name, row = drawing.one_of(_CHANGES), drawing.one_of(list(self.columns)), drawing.integer(0, rows - 1)
        declared, cells, inner = self.columns[name], value.contents[name], drawing.for_items(name)
        if change == "rows":
            return self._selected(value, rearranged(list(range(rows)), span(self.rows, drawing.known)[1], drawing))
        if change == "new row":
            columns = {
                key: [*value.contents[key], each.draw(drawing.for_items(key))] for key, each in self.columns.items()
            }
            return self._made(columns, value.labels and [*value.labels, max(value.labels) + 1])
        if change == "column":
            return self._made(value.contents | drawn_columns({name: declared}, rows, drawing), value.labels)
        if change == "labels":
            return self._made(value.contents, row_labels.drawn(rows, drawing))
        if change == "copy":
            return self._with_cell(value, name, row, drawing.one_of(cells))
        if cells[row] is None:
            return self._with_cell(value, name, row, declared.draw(inner))
        is_blanked = change == "blank" and declared.missing
        return self._with_cell(value, name, row, None if is_blanked else declared.vary(cells[row], inner))

    def fit(self, value: Any, drawing: Drawing) -> Any:
        low, high = span(self.rows, drawing.known)
        rows = min(max(len(value), low), high)
        columns = self._mapped(value, lambda declared, cell: declared.fit(cell, drawing))
        if rows > len(value):
            more = drawn_columns(self.columns, rows - len(value), drawing)
            columns = {name: cells + more[name] for name, cells in columns.items()}
        columns = {name: cells[:rows] for name, cells in columns.items()}
        return self._made(columns, row_labels.fitted(value.labels, rows, drawing))

    def _is_whole(self, value: Any) -> bool:
        """A case that is meant to raise may lack columns, or be no table at all."""
        return isinstance(value, TableArgument) and value.contents.keys() == self.columns.keys()

    def nudge(self, value: Any, move: Move) -> Any:
        if not self._is_whole(value):
            return value
        columns = dict(value.contents)
        for name, declared in self.columns.items():
            places = [place for place, cell in enumerate(columns[name]) if type(cell) is float]
            if places and declared.has_reals() and not getattr(declared, "exact", False):
                moved = move([columns[name][place] for place in places]).tolist()
                columns[name] = replaced(columns[name], dict(zip(places, moved)))
        return replace(value, contents=columns)

    def as_reals(self, value: Any) -> Any:
        wholes = [name for name, declared in self.columns.items() if isinstance(declared, Integer)]
        if not wholes or not self._is_whole(value):
            return value
        reals = {name: [float(each) if type(each) is int else each for each in value.contents[name]] for name in wholes}
        return replace(value, contents=value.contents | reals)

    def cut(self, value: Any, dimension: str, kept: list[int]) -> Any:
        value = replace(value, contents=self._mapped(value, lambda declared, cell: declared.cut(cell, dimension, kept)))
        return self._selected(value, kept) if self.rows == dimension else value

    def simpler(self, value: Any, *, finely: bool) -> Iterator[Any]:
        if not finely:
            if isinstance(self.rows, Range):
                yield from (self._selected(value, kept) for kept in shorter_selections(len(value)))
            if value.labels:
                yield replace(value, labels=None)
            return
        for name, declared in self.columns.items():
            for row, cell in enumerate(value.contents[name][:SIMPLIFIED_ITEMS]):
                for simpler in () if cell is None else declared.simpler(cell, finely=False):
                    yield self._with_cell(value, name, row, simpler)

    def relabelled(self, value: Any, change: Relabel) -> Any:
        return replace(value, contents=self._mapped(value, lambda declared, cell: declared.relabelled(cell, change)))

    def weigh(self, value: Any) -> tuple[int, int]:
        if not self._is_whole(value):
            return super().weigh(value)
        # A missing value weighs more than a short number, so that an example has one only if it needs one.
        weights = self._mapped(value, lambda declared, cell: declared.weigh(cell)[1])
        effort = sum(2 if each is None else each for column in weights.values() for each in column)
        return len(value) * len(self.columns), effort + ROW_EFFORT * len(value) + len(value.labels or ())

    def traits(self, name: str, value: Any) -> Iterator[Trait]:
        if not self._is_whole(value):
            return
        if isinstance(self.rows, Range):
            yield from size_traits({f"len({name})": len(value)})
        yield from row_labels.traits(name, value)
        if len(set(map(repr, zip(*value.contents.values())))) < len(value):
            yield Trait(f"`{name}` has two equal rows")
        for column, cells in value.contents.items():
            yield from table_columns.traits(f"`{name}[{column!r}]`", cells)
