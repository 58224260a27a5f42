"""Tells row labels that mean something from what sorting or filtering has left of pandas' own numbering.

`merge` and `reset_index` number rows from 0. Which numbers survive depends on a program's route, so none is graded.
"""

import ast
from typing import Any

from msgspec.structs import replace

from grader.source.rewriting import Rewriter
from grader.values import Table
from grader.values.data import SeriesArgument, TableArgument
from grader.values.tables import labels_of, tables_in


def _marked(number: int) -> int:
    """Far from any label of an input, and spaced so that `index + 1` shows as a label of the program's own."""
    return 10**12 + 1000 * number


class Numbering(Rewriter):
    """Marks the labels of each Series or DataFrame that a call gives with the default index."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self.call("marking", node, self.generic_visit(node))  # type: ignore[arg-type]

    def marking(self, value: Any) -> Any:
        if not hasattr(type(value), "iloc") or type(index := value.index).__name__ != "RangeIndex":
            return value
        is_default = index.name is None and index.start == 0 and index.step == 1
        return value.set_axis([_marked(number) for number in index]) if is_default else value


def with_other_labels(value: Any) -> Any:
    """The arguments with no default index among them, so that their own labels are not marked."""
    if isinstance(value, TableArgument | SeriesArgument):
        rows = len(value if isinstance(value, TableArgument) else value.contents)
        return replace(value, labels=[label + 1 for label in value.labels or range(rows)])
    if isinstance(value, dict):
        return {key: with_other_labels(item) for key, item in value.items()}
    return type(value)(map(with_other_labels, value)) if isinstance(value, list | tuple) else value


def is_numbered(table: Table) -> bool:
    """Whether its labels are whole numbers with no name."""
    return table.levels == [None] and set(map(type, labels_of(table))) == {int}


def leftovers(answer: Any, marked_answer: Any) -> list[Table]:
    """The answer's tables whose labels are all marked ones in the answer of the rewritten solution."""
    marked = {place: labels_of(table) for place, table in tables_in(marked_answer)}
    numbered = [(place, table) for place, table in tables_in(answer) if is_numbered(table)]
    return [table for place, table in numbered if marked.get(place) == list(map(_marked, labels_of(table)))]
